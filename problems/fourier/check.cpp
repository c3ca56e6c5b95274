#include "problems/fourier/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "reference/fourier.hpp"
#include "variants/fourier/parts/nufft/on_cpu.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::ceil_div;
using ladder::Comparison;
using ladder::Instance;
using ladder::type_of;
using ladder::View;
using Exact = std::complex<double>;

constexpr double kOracleAccuracy = 1e-8;

/// The reference for the atoms `first`, ..., `end` - 1, at each of the flat positions in the grid.
void sum_directly(const Args& args, std::int64_t first, std::int64_t end,
                  std::span<const std::int64_t> flats, Exact* sums) {
  std::vector<double> coordinates, weights;
  for (std::int64_t atom = first; atom < end; ++atom) {
    for (int axis = 0; axis < kAxes; ++axis) coordinates.push_back(args.position(atom, axis));
    weights.push_back(args.weight(atom));
  }
  for (const std::int64_t flat : flats) {
    const Index index = unflatten(flat, args.grid);
    std::array<double, kAxes> k{};
    for (int axis = 0; axis < kAxes; ++axis) {
      k[axis] = args.kmin[axis] + index[axis] * args.kstep[axis];
    }
    *sums++ = reference::structure_factor(coordinates, weights, k);
  }
}

/// The reference at the given flat positions of the grid. Atoms and positions are both shared out,
/// as either may be few, and a block of atoms stays in cache for all of its positions.
std::vector<Exact> direct_sums(const Args& args, std::span<const std::int64_t> flats) {
  constexpr std::int64_t kAtomsPerBlock = 4096, kFlatsPerBlock = 64;
  const std::int64_t count = std::ssize(flats), blocks = ceil_div(args.atoms, kAtomsPerBlock);
  std::vector<Exact> by_block(blocks * count);
#pragma omp parallel for collapse(2) schedule(guided)
  for (std::int64_t block = 0; block < blocks; ++block) {
    for (std::int64_t i = 0; i < count; i += kFlatsPerBlock) {
      const std::int64_t first = block * kAtomsPerBlock;
      sum_directly(args, first, std::min(first + kAtomsPerBlock, args.atoms),
                   flats.subspan(i, std::min(kFlatsPerBlock, count - i)),
                   &by_block[block * count + i]);
    }
  }
  std::vector<Exact> sums(count);
  for (std::int64_t i = 0; i < std::ssize(by_block); ++i) sums[i % count] += by_block[i];
  return sums;
}

ladder::Shape shape_of(const Args& args) { return {args.grid[2], args.grid[1], args.grid[0]}; }

/// The larger of: the root mean square of |error| / sqrt(|f|^2 + sum of weight^2), and the largest
/// |error| over ten times the sum of |weight|.
template <class T>
double measure_error(const Args& args, View<const T> outputs, View<const Exact> answers) {
  constexpr std::int64_t kWorthThreads = 1 << 16;
  const std::int64_t weights = args.weighted ? args.atoms : 0;
  double weight_sum = static_cast<double>(args.atoms - weights), weight_squares = weight_sum;
#pragma omp parallel for reduction(+ : weight_sum, weight_squares) if (weights > kWorthThreads)
  for (std::int64_t atom = 0; atom < weights; ++atom) {
    weight_sum += std::abs(args.weights[atom]);
    weight_squares += args.weights[atom] * args.weights[atom];
  }
  double relative = 0, largest = 0;
  const bool many = outputs.size > kWorthThreads;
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
  const std::vector<Exact> direct = direct_sums(args, flats);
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
  return {{"sums", Array::from(direct_sums(args, flats), shape_of(args))}};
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
  double largest = 0;
  for (std::int64_t i = 0; i < output.size && !std::isnan(largest); ++i) {
    if (miss(i) <= largest) continue;
    largest = miss(i);
    worst = i;
  }
  const Index k = unflatten(worst, args.grid);
  comparison.detail = fmt::format("sums[{}][{}][{}] is {:.7g}{:+.7g}i, not {:.7g}{:+.7g}i", k[2],
                                  k[1], k[0], output[worst].real(), output[worst].imag(),
                                  answer[worst].real(), answer[worst].imag());
  return comparison;
}

}  // namespace fourier
