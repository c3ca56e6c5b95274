// The declaration of `peak`: cases, check and work.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "ladder/files.hpp"
#include "ladder/lopsided.hpp"
#include "problems/peak/domain.hpp"
#include "problems/peak/files.hpp"
#include "problems/peak/generate.hpp"
#include "problems/peak/peak.hpp"
#include "reference/peak.hpp"

namespace peak {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::Instance;
using ladder::Parameters;
using ladder::type_of;

constexpr double kPositionTolerance = 1e-3;

void settle(Instance& instance) {
  require_valid_sizes(instance);
  if (!instance.inputs.contains("index")) return;
  require_valid_index(instance.inputs.at("index").view<const std::int64_t>(), plane_size(instance));
}

Arrays answers(const Instance& instance) {
  const std::int64_t count = instance.parameters.integer("n"), size = plane_size(instance);
  const std::int64_t width = instance.parameters.integer("w");
  const bool gaussian = instance.parameters.text("fit") == "gaussian";
  const float* planes = instance.inputs.at("planes").view<const float>().data;
  const auto index = instance.inputs.find("index");
  const Array peaks(type_of<double>, {count, kColumns});
  double* const rows = peaks.view<double>().data;

#pragma omp parallel for
  for (std::int64_t p = 0; p < count; ++p) {
    std::optional<std::int64_t> at;
    if (index != instance.inputs.end()) at = index->second.view<const std::int64_t>()[p];
    const std::span<const float> plane(planes + p * size, size);
    const reference::Peak peak = reference::find_peak(plane, width, gaussian, at);
    std::ranges::copy(std::array<double, kColumns>{peak.x, peak.y, peak.maximum, 1.0 * peak.flags},
                      rows + p * kColumns);
  }
  return {{"peaks", peaks}};
}

/// Positions are in error by how much further they are from the answer than the nearest float32.
/// The maximum and the flags are either equal or infinitely wrong.
double element_error(float output, double answer, bool is_position) {
  const auto nearest = static_cast<float>(answer);
  if (output == nearest || (std::isnan(output) && std::isnan(answer))) return 0;
  const double error = std::abs(output - answer) - std::abs(nearest - answer);
  return is_position && !std::isnan(error) ? error : std::numeric_limits<double>::infinity();
}

ladder::Comparison compare(const Instance&, const Arrays& outputs, const Arrays& answers) {
  constexpr std::array kNames = {"x", "y", "maximum", "flags"};
  const auto output = outputs.at("peaks").view<const float>();
  const auto answer = answers.at("peaks").view<const double>();
  ladder::Comparison worst{.tolerance = kPositionTolerance};
  for (std::int64_t i = 0; i < output.size; ++i) {
    const double error = element_error(output[i], answer[i], i % kColumns < 2);
    if (error <= worst.error) continue;
    worst.error = error;
    worst.detail = fmt::format("plane {} has {} = {}, not {:.9g}", i / kColumns,
                               kNames[i % kColumns], output[i], answer[i]);
  }
  return worst;
}

ladder::Work work(const Instance& instance) {
  const auto count = static_cast<double>(instance.parameters.integer("n"));
  if (!instance.inputs.contains("index")) {
    return {.amount = count * static_cast<double>(plane_size(instance)), .unit = "pixel"};
  }
  constexpr int kFitted = 5;  // the centre and its four neighbours
  return {.amount = count * kFitted,
          .unit = "pixel",
          .bytes_read = count * (sizeof(std::int64_t) + kFitted * sizeof(float))};
}

std::vector<std::string> describe(const Instance& instance, const Arrays& outputs) {
  const Parameters& p = instance.parameters;
  std::vector<std::string> lines = {fmt::format("{} of {} rows and {} columns; {} fit",
                                                ladder::counted(p.integer("n"), "plane"),
                                                p.integer("h"), p.integer("w"), p.text("fit"))};
  const auto peaks = outputs.at("peaks").view<const float>();
  for (const auto& [flag, meaning] :
       {std::pair{kOnBorder, "the maximum is on a border"},
        {kNoFit, "no curve fits"},
        {kAllNan, "all is NaN"},
        {kFellBack, "a value is not positive, so the fit is parabolic"}}) {
    std::int64_t count = 0;
    for (std::int64_t i = kColumns - 1; i < peaks.size; i += kColumns)
      count += (static_cast<int>(peaks[i]) & flag) != 0 ? 1 : 0;
    if (count > 0)
      lines.push_back(fmt::format("flag {} on {} of them: {}", int{flag}, count, meaning));
  }
  return lines;
}

Parameters shape(std::int64_t n, std::int64_t h, std::int64_t w, const Parameters& more = {}) {
  return more.with({{"n", n}, {"h", h}, {"w", w}});
}

std::vector<Parameters> awkward_shapes() {
  const Parameters extreme = {{"values", "extreme"}};
  const Parameters extreme_gaussian = {{"values", "extreme"}, {"fit", "gaussian"}};
  return {shape(0, 4, 4),
          shape(1, 1, 1),
          shape(70, 1, 1, extreme),
          shape(67, 1, 7),
          shape(65, 5, 1),
          shape(257, 3, 3, extreme_gaussian),
          shape(131, 16, 16, extreme),
          shape(97, 33, 31, extreme_gaussian),
          shape(63, 32, 32, {{"fit", "gaussian"}}),
          shape(45, 9, 11, {{"maxima", "given"}}),
          shape(200, 5, 4, {{"maxima", "given"}, {"values", "extreme"}, {"fit", "gaussian"}}),
          shape(9, 91, 89, extreme),
          shape(12, 129, 127, extreme),
          shape(2, 3, 40009),
          shape(3, 257, 509)};
}

Parameters random_shape(ladder::Random& random) {
  return shape(random.integer(1, 150), random.integer(1, 70), random.integer(1, 70),
               {{"fit", random.integer(0, 1) == 0 ? "parabolic" : "gaussian"},
                {"values", random.integer(0, 1) == 0 ? "plain" : "extreme"}});
}

Parameters survey_shape(ladder::Random& random, double size) {
  const double pixels = ladder::log_between(1e3, 2.7e9, size);
  const double plane = random.log_uniform(9, std::min(pixels, 1e8));
  const auto sides = ladder::lopsided(random, plane, 2, 8);
  return shape(std::llround(pixels / plane), sides[0], sides[1]);
}

const ladder::AddProblem problem({
    .name = Args::problem,
    .summary = "sub-pixel maximum of many correlation planes",
    .parameters = parameters(),
    .inputs = inputs(read_planes),
    .outputs = outputs({{".csv", write_csv}}),
    .cases = {{.name = "post", .parameters = shape(438, 32, 32), .quick = true},
              {.name = "given",
               .parameters = shape(438, 32, 32, {{"maxima", "given"}}),
               .quick = true},
              {.name = "few", .parameters = shape(16, 2048, 2048)},
              {.name = "odd", .parameters = shape(200'000, 33, 31)},
              {.name = "small", .parameters = shape(1'000'000, 16, 16)},
              {.name = "piv", .parameters = shape(262'144, 32, 32)}},
    .generate = generate,
    .settle = settle,
    .perturb = perturb,
    .reference = answers,
    .compare = compare,
    .work = work,
    .awkward_shapes = awkward_shapes(),
    .random_shape = random_shape,
    .survey_shape = survey_shape,
    .describe = describe,
});

}  // namespace
}  // namespace peak
