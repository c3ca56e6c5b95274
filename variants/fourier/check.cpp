#include "variants/fourier/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "reference/fourier.hpp"
#include "variants/fourier/nufft/on_cpu.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::Comparison;
using ladder::Instance;
using ladder::type_of;
using ladder::View;
using Exact = std::complex<double>;

constexpr double kOracleAccuracy = 1e-8;

/// The reference at the given flat positions of the grid.
std::vector<Exact> direct_sums(const Instance& instance, const std::vector<std::int64_t>& flats) {
  const Args args = Args::from(instance);
  const Array points = instance.inputs.at("points").converted(type_of<double>);
  const std::span<const double> coordinates(points.view<const double>().data, points.size());
  const std::span<const double> weights(args.weights, args.weighted ? args.atoms : 0);
  std::vector<Exact> sums(flats.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < flats.size(); ++i) {
    const Index index = unflatten(flats[i], args.grid);
    std::array<double, kAxes> k{};
    for (int axis = 0; axis < kAxes; ++axis) {
      k[axis] = args.kmin[axis] + index[axis] * args.kstep[axis];
    }
    sums[i] = reference::structure_factor(coordinates, weights, k);
  }
  return sums;
}

ladder::Shape shape_of(const Args& args) { return {args.grid[2], args.grid[1], args.grid[0]}; }

/// The larger of: the root mean square of |error| / sqrt(|f|^2 + sum of weight^2), and the largest
/// |error| over ten times the sum of |weight|.
template <class T>
double measure_error(const Args& args, View<const T> outputs, View<const Exact> answers) {
  double weight_sum = 0, weight_squares = 0;
  for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
    weight_sum += std::abs(args.weight(atom));
    weight_squares += args.weight(atom) * args.weight(atom);
  }
  double relative = 0, largest = 0;
  const bool many = outputs.size > 1 << 16;
#pragma omp parallel for reduction(+ : relative) reduction(max : largest) if (many)
  for (std::int64_t i = 0; i < outputs.size; ++i) {
    const double squared = std::norm(Exact(outputs[i]) - answers[i]);
    if (squared == 0) continue;  // With no weight, anything else is infinitely wrong.
    relative += squared / (std::norm(answers[i]) + weight_squares);
    largest = std::max(largest, squared);
  }
  if (!std::isfinite(relative)) return std::numeric_limits<double>::infinity();
  if (largest == 0) return 0;
  return std::max(std::sqrt(relative / static_cast<double>(outputs.size)),
                  std::sqrt(largest) / (10 * weight_sum));
}

Arrays solve_fast(const Instance& instance) {
  const Args args = Args::from(instance);
  const Array sums(type_of<Exact>, shape_of(args));
  CpuNufft(args, kOracleAccuracy).transform(args, sums.view<Complex<double>>().data);
  return {{"sums", sums}};
}

Comparison audit(const Instance& instance, const Arrays& answers, ladder::Random& random) {
  constexpr int kSamples = 64;
  const Args args = Args::from(instance);
  const auto all = answers.at("sums").view<const Exact>();
  std::vector<std::int64_t> flats = {0, all.size - 1};  // The corners are the least accurate.
  while (flats.size() < kSamples) flats.push_back(random.integer(0, all.size - 1));
  std::vector<Exact> sampled(kSamples);
  std::ranges::transform(flats, sampled.begin(), [&](std::int64_t flat) { return all[flat]; });
  const std::vector<Exact> direct = direct_sums(instance, flats);
  // Its accuracy is relative to the strongest peak, and the measure to the diffuse background.
  const double peak = std::max(10.0, std::sqrt(static_cast<double>(args.atoms)));
  return {
      .error = measure_error<Exact>(args, {sampled.data(), kSamples}, {direct.data(), kSamples}),
      .tolerance = kOracleAccuracy * peak};
}

}  // namespace

Arrays answers(const Instance& instance) {
  const Args args = Args::from(instance);
  std::vector<std::int64_t> flats(volume(args.grid));
  std::iota(flats.begin(), flats.end(), 0);
  return {{"sums", Array::from(direct_sums(instance, flats), shape_of(args))}};
}

ladder::Oracle oracle() {
  constexpr double kMostDirectTerms = 2e7;
  return {.applies =
              [](const Instance& instance) {
                return count_terms(instance.parameters) > kMostDirectTerms;
              },
          .solve = solve_fast,
          .audit = audit};
}

Comparison compare(const Instance& instance, const Arrays& outputs, const Arrays& answers) {
  const Args args = Args::from(instance);
  const auto output = outputs.at("sums").view<const std::complex<float>>();
  const auto answer = answers.at("sums").view<const Exact>();
  Comparison comparison{.error = measure_error(args, output, answer), .tolerance = args.tolerance};
  if (comparison.passed()) return comparison;

  const auto miss = [&](std::int64_t i) { return std::norm(Exact(output[i]) - answer[i]); };
  std::int64_t worst = 0;
  for (std::int64_t i = 1; i < output.size && !std::isnan(miss(worst)); ++i) {
    if (!(miss(i) <= miss(worst))) worst = i;
  }
  const Index k = unflatten(worst, args.grid);
  comparison.detail = fmt::format("sums[{}][{}][{}] is {:.7g}{:+.7g}i, not {:.7g}{:+.7g}i", k[2],
                                  k[1], k[0], output[worst].real(), output[worst].imag(),
                                  answer[worst].real(), answer[worst].imag());
  return comparison;
}

}  // namespace fourier
