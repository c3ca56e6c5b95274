// The declaration of `overlap_add`: cases, check and work.
#include <fmt/format.h>

#include <cmath>

#include "ladder/files.hpp"
#include "ladder/lopsided.hpp"
#include "problems/overlap_add/domain.hpp"
#include "problems/overlap_add/files.hpp"
#include "reference/overlap_add.hpp"
#include "variants/overlap_add/parts/cpu_filter.hpp"

namespace overlap_add {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::Instance;
using ladder::Parameters;
using ladder::type_of;
using Exact = std::complex<double>;

constexpr double kTolerance = 1e-5;
/// Of the terms' size. Where nothing cancels, the largest answer is several times that size.
constexpr double kShareOfTerms = 0.3;
/// From this many products on, the plain reference is too slow.
constexpr double kOracleFrom = 1e8;

void settle(Instance& instance) {
  const Sizes sizes = settle_sizes(instance);
  const auto* z = reinterpret_cast<const float*>(instance.inputs.at("z").view<Complex>().data);
  require_valid_samples(sizes, z, largest_tap(instance));
}

reference::OverlapAdd plain_sum(const Instance& instance) {
  const Sizes sizes = Sizes::of(instance.parameters);
  const auto values = [&](const char* name) {
    const auto view = instance.inputs.at(name).view<const std::complex<float>>();
    return std::span(view.data, view.size);
  };
  return {values("y"), values("z"), sizes.A,   sizes.B,     sizes.C,
          sizes.E,     sizes.R,     sizes.hop, sizes.z_step};
}

Arrays answers(const Instance& instance) {
  const reference::OverlapAdd sum = plain_sum(instance);
  const std::int64_t length = instance.parameters.integer("length");
  const Array x(type_of<Exact>, {sum.C, length});
  const auto values = x.view<Exact>();
#pragma omp parallel for
  for (std::int64_t i = 0; i < values.size; ++i) values[i] = sum.at(i / length, i % length);
  return {{"x", x}};
}

Arrays fast_answers(const Instance& instance) {
  const Args args{Sizes::of(instance.parameters), instance.inputs.at("y").view<Complex>().data,
                  instance.inputs.at("z").view<Complex>().data};
  const Array x(type_of<Exact>, {args.C, args.length});
  CpuFilter<double>(args).run(args, x.view<ladder::Complex<double>>().data);
  return {{"x", x}};
}

double largest_norm(const Array& array) {
  const auto values = array.view<const std::complex<float>>();
  double largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (std::int64_t i = 0; i < values.size; ++i)
    largest = std::max(largest, std::norm(Exact(values[i])));
  return largest;
}

/// No less than size_of_terms.
double bound_on_terms(const Instance& instance) {
  const Sizes sizes = Sizes::of(instance.parameters);
  return std::sqrt(largest_norm(instance.inputs.at("y")) * largest_norm(instance.inputs.at("z")) *
                   sizes.sources * sizes.delays);
}

/// The largest root of the sum of an output's squared terms. Rounding errors follow that, also
/// where the terms cancel, as for a signal in the filter's stop band.
double size_of_terms(const Instance& instance) {
  Instance squared = instance;
  double scale = 1;
  for (const char* name : {"y", "z"}) {
    const auto values = instance.inputs.at(name).view<const std::complex<float>>();
    const double largest = largest_norm(instance.inputs.at(name));
    const Array& squares = squared.inputs[name] =
        Array(type_of<Complex>, instance.inputs.at(name).shape());
    std::ranges::transform(values, squares.view<Complex>().begin(), [&](std::complex<float> value) {
      return Complex{static_cast<float>(std::norm(Exact(value)) / largest), 0};
    });
    scale *= largest;
  }
  const Arrays sums = fast_answers(squared);
  double most = 0;
  for (const Exact sum : sums.at("x").view<const Exact>()) most = std::max(most, sum.real());
  return std::sqrt(most * scale);
}

/// The largest error as a share of the largest answer, or of a share of the terms' size if that is
/// more. `place(i)` is the flat index of the ith.
template <class Output, class Place>
ladder::Comparison compare_values(const Instance& instance, ladder::View<const Output> output,
                                  ladder::View<const Exact> answer, double tolerance,
                                  const Place& place) {
  const auto squared_error = [&](std::int64_t i) {
    const double error = std::norm(Exact(output[i]) - answer[i]);
    return std::isnan(error) ? INFINITY : error;
  };
  double worst = 0, scale = 0;
#pragma omp parallel for reduction(max : worst, scale) if (output.size > 1 << 16)
  for (std::int64_t i = 0; i < output.size; ++i) {
    worst = std::max(worst, squared_error(i));
    scale = std::max(scale, std::norm(answer[i]));
  }
  ladder::Comparison comparison{worst == 0 ? 0 : std::sqrt(worst / scale), tolerance};
  // The terms' size takes as long as the answers, so it is worked out only where it could matter.
  if (!comparison.passed() &&
      std::sqrt(worst) <= tolerance * kShareOfTerms * bound_on_terms(instance))
    comparison.error =
        std::min(comparison.error, std::sqrt(worst) / (kShareOfTerms * size_of_terms(instance)));
  if (comparison.passed()) return comparison;
  const std::int64_t length = instance.parameters.integer("length");
  std::int64_t i = 0;
  while (squared_error(i) < worst) ++i;
  comparison.detail = fmt::format("x[{}, {}] is {:.9g}{:+.9g}i, not {:.9g}{:+.9g}i",
                                  place(i) / length, place(i) % length, output[i].real(),
                                  output[i].imag(), answer[i].real(), answer[i].imag());
  return comparison;
}

ladder::Comparison compare(const Instance& instance, const Arrays& outputs, const Arrays& answers) {
  return compare_values(instance, outputs.at("x").view<const std::complex<float>>(),
                        answers.at("x").view<const Exact>(), kTolerance, std::identity{});
}

ladder::Comparison audit(const Instance& instance, const Arrays& answers, ladder::Random& random) {
  constexpr int kSamples = 512;
  constexpr double kOracleTolerance = 1e-10;
  const reference::OverlapAdd sum = plain_sum(instance);
  const std::int64_t length = instance.parameters.integer("length");
  const auto x = answers.at("x").view<const Exact>();
  std::vector<std::int64_t> places = {0, length - 1, x.size - 1};
  while (places.size() < kSamples) places.push_back(random.integer(0, x.size - 1));
  Exact fast[kSamples], plain[kSamples];
  for (int i = 0; i < kSamples; ++i) {
    fast[i] = x[places[i]];
    plain[i] = sum.at(places[i] / length, places[i] % length);
  }
  return compare_values<Exact>(instance, {fast, kSamples}, {plain, kSamples}, kOracleTolerance,
                               [&](std::int64_t i) { return places[i]; });
}

std::vector<std::string> describe(const Instance& instance, const Arrays&) {
  const Sizes sizes = Sizes::of(instance.parameters);
  return {fmt::format("{} of {} samples (z_step={}), filters of {} taps, hop={}: {} of {} outputs",
                      ladder::counted(sizes.sources, "signal"), sizes.D, sizes.z_step, sizes.E,
                      sizes.hop, ladder::counted(sizes.C, "channel"), sizes.length)};
}

ladder::Work work(const Instance& instance) {
  const Sizes sizes = Sizes::of(instance.parameters);
  // The rows that z_step passes over need not be read.
  return {.amount = sizes.products(),
          .unit = "product",
          .bytes_read = 1.0 * sizeof(Complex) * sizes.sources * (sizes.C * sizes.E + sizes.D)};
}

Parameters shape(std::int64_t A, std::int64_t B, std::int64_t C, std::int64_t E, std::int64_t R,
                 std::int64_t hop, std::int64_t z_step = 1) {
  return {{"A", A}, {"B", B}, {"C", C}, {"E", E}, {"R", R}, {"hop", hop}, {"z_step", z_step}};
}

std::vector<Parameters> awkward_shapes() {
  return {shape(1, 1, 1, 1, 1, 1),         // one product
          shape(1, 1, 1, 3, 2, 8),         // gaps between the copies of the filter
          shape(2, 3, 3, 61, 5, 7, 9),     // one sample
          shape(1, 1, 1, 1031, 7, 1),      // more taps than a block has threads, or a segment holds
          shape(1, 1, 1, 257, 770, 2),     // one delay too many for one segment
          shape(1, 19, 1, 383, 3, 3),      // more sources than stay on chip
          shape(3, 2, 2, 300, 8, 37, 3)};  // branches that do not fill a group
}

Parameters random_shape(ladder::Random& random) {
  const auto up_to = [&](std::int64_t most) { return random.integer(1, most); };
  return {{"A", up_to(2)},  {"B", up_to(5)},    {"C", up_to(3)},     {"E", up_to(600)},
          {"R", up_to(24)}, {"hop", up_to(12)}, {"z_step", up_to(4)}};
}

Parameters survey_shape(ladder::Random& random, double size) {
  const auto draw = [&](double low, double high) {
    return std::llround(random.log_uniform(low, high));
  };
  const std::int64_t sources = draw(1, 32), channels = draw(1, 32), hop = draw(1, 32);
  const std::int64_t sets = sources % 2 == 0 ? random.integer(1, 2) : 1;
  const std::int64_t taps = draw(4, 4096), z_step = random.integer(0, 3) == 0 ? draw(2, 8) : 1;
  // The values that are read or written, which is what takes the time in a long signal.
  const double values = ladder::log_between(1e2, 2e8, size);
  const auto samples =
      1 + std::llround(values / static_cast<double>(sources * z_step + channels * hop));
  return shape(sets, sources / sets, channels, taps, samples * z_step, hop, z_step);
}

const ladder::AddProblem problem({
    .name = Args::problem,
    .summary = "complex multiply-accumulate with overlapping outputs: a bank of filters",
    .parameters = parameters(),
    .inputs = inputs(read_taps, read_samples),
    .outputs = outputs({{".cf32", write_iq}, {".cfile", write_iq}}),
    .cases = {{.name = "post", .parameters = shape(1, 4, 2, 493, 992, 8, 8), .quick = true},
              {.name = "long", .parameters = shape(1, 4, 2, 493, 1 << 20, 8)},
              {.name = "wide", .parameters = shape(1, 16, 16, 493, 1 << 16, 8)}},
    .settle = settle,
    .reference = answers,
    .oracle = {.applies =
                   [](const Instance& instance) {
                     return Sizes::of(instance.parameters).products() >= kOracleFrom;
                   },
               .solve = fast_answers,
               .audit = audit},
    .compare = compare,
    .work = work,
    .awkward_shapes = awkward_shapes(),
    .random_shape = random_shape,
    .survey_shape = survey_shape,
    .describe = describe,
});

}  // namespace
}  // namespace overlap_add
