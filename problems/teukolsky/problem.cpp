// The declaration of `teukolsky`: cases, check and work.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "ladder/lopsided.hpp"
#include "problems/teukolsky/domain.hpp"
#include "problems/teukolsky/generate.hpp"
#include "problems/teukolsky/inputs.hpp"
#include "reference/teukolsky.hpp"

namespace teukolsky {
namespace {

namespace exact = reference::teukolsky;
using ladder::Array;
using ladder::Arrays;
using ladder::Instance;
using ladder::Parameters;
using ladder::type_of;

constexpr double kTolerance = 1e-12;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Beside the source, each point's `scale`, negated where the point is beyond the checked widths.
Arrays answers(const Instance& instance) {
  const Constants<double> given = constants_of(instance.parameters);
  const auto orbit = orbit_of(instance);
  const std::int64_t steps = std::ssize(orbit), nth = instance.parameters.integer("nth");
  const std::int64_t nr = instance.parameters.integer("nr");
  const double* th = instance.inputs.at("th").view<const double>().data;
  const double* r = instance.inputs.at("r").view<const double>().data;
  if (instance.inputs.contains("first")) r += instance.inputs.at("first").view<std::int64_t>()[0];

  std::vector<exact::Complex> factors(nth * nr);
#pragma omp parallel for if (nth * nr > 1 << 12)
  for (std::int64_t i = 0; i < nth * nr; ++i) {
    factors[i] = exact::field_factor(given, r[i % nr], th[i / nr]);
  }
  const Array source(type_of<exact::Complex>, {steps, nth, nr});
  const Array scale(type_of<double>, {steps, nth, nr});
  const auto values = source.view<exact::Complex>();
  const auto scales = scale.view<double>();
#pragma omp parallel for if (steps > 16)
  for (std::int64_t s = 0; s < steps; ++s) {
    const exact::Source step(given, orbit[s]);
    for (std::int64_t i = 0; i < nth * nr; ++i) {
      const exact::Sample sample = step.at(r[i % nr], th[i / nr], factors[i]);
      values[s * nth * nr + i] = sample.value;
      scales[s * nth * nr + i] = sample.beyond ? -sample.scale : sample.scale;
    }
  }
  return {{"source", source}, {"scale", scale}};
}

ladder::Comparison compare(const Instance& instance, const Arrays& outputs, const Arrays& answers) {
  const auto output = outputs.at("source").view<const exact::Complex>();
  const auto answer = answers.at("source").view<const exact::Complex>();
  const auto scale = answers.at("scale").view<const double>();
  // Scaled before it is squared, since the square of a tail would underflow.
  const auto squared_error = [&](std::int64_t i) {
    if (output[i] == answer[i]) return 0.0;
    if (scale[i] < 0) return std::norm(output[i] / scale[i]) <= 1 ? 0.0 : kInfinity;
    const double error = std::norm((output[i] - answer[i]) / scale[i]);
    return std::isnan(error) ? kInfinity : error;
  };
  double worst = 0;
#pragma omp parallel for reduction(max : worst) if (output.size > 1 << 16)
  for (std::int64_t i = 0; i < output.size; ++i) worst = std::max(worst, squared_error(i));

  ladder::Comparison result{.error = std::sqrt(worst), .tolerance = kTolerance};
  if (result.passed()) return result;
  std::int64_t i = 0;
  while (i + 1 < output.size && squared_error(i) <= kTolerance * kTolerance) ++i;
  const std::int64_t nth = instance.parameters.integer("nth");
  const std::int64_t nr = instance.parameters.integer("nr");
  result.detail = fmt::format("step {}, angle {}, radius {} is {}{:+}i, not {}{:+}i",
                              i / (nth * nr), i / nr % nth, i % nr, output[i].real(),
                              output[i].imag(), answer[i].real(), answer[i].imag());
  return result;
}

ladder::Work work(const Instance& instance) {
  const Parameters& p = instance.parameters;
  const double steps = p.real("steps"), nth = p.real("nth"), nr = p.real("nr");
  return {.amount = steps * nth * nr,
          .unit = "point",
          .bytes_read = (steps * kOrbitColumns + nth + nr) * sizeof(double)};
}

Parameters shape(std::int64_t steps, std::int64_t nth, std::int64_t nr,
                 const Parameters& more = {}) {
  return Parameters{{"steps", steps}, {"nth", nth}, {"nr", nr}, {"grid", nr}}.with(more);
}

/// Few rows, since half the ladder makes a call for each.
std::vector<Parameters> awkward_shapes() {
  return {shape(1, 1, 1), shape(1, 2, 257, {{"grid", 300}, {"mm", -3}}),
          shape(5, 3, 31, {{"wr", 0.002}, {"wt", 0.002}, {"dt", 2.0}}),  // far into the tails
          shape(2, 9, 33, {{"wr", 1.0}, {"wt", 0.5}, {"mm", 0}}),        // down to the horizon
          shape(1, 33, 2, {{"grid", 3}})};
}

Parameters random_shape(ladder::Random& random) {
  const std::int64_t nr = random.integer(1, 600);
  return shape(random.integer(1, 3), random.integer(1, 3), nr,
               {{"grid", nr + random.integer(0, 2)}, {"mm", random.integer(-8, 8)}});
}

/// The orbit's rows do not say which hole it is around, nor what its constants of motion are.
void settle_with_constants(Instance& instance) {
  settle(instance);
  std::string missing;
  for (const std::string name : {"a", "E", "lz"}) {
    if (!instance.given.contains(name)) missing += " --set " + name + "=VALUE";
  }
  if (!instance.files.contains("orbit") || missing.empty()) return;
  throw instance.error_in(
      "orbit",
      "an orbit does not hold the hole's spin a, the energy E or the angular momentum lz: add" +
          missing);
}

std::vector<std::string> describe(const Instance& instance, const Arrays&) {
  const Parameters& p = instance.parameters;
  const auto extent = [&](const char* name) {
    const auto values = instance.inputs.at(name).view<const double>();
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    return fmt::format("from {:g} to {:g}", *low, *high);
  };
  std::string constants;
  for (const std::string name : {"M", "a", "nmu", "mm", "E", "lz", "wr", "wt"}) {
    constants +=
        fmt::format("{}{}={}{}", constants.empty() ? "" : ", ", name, ladder::to_string(p.at(name)),
                    instance.given.contains(name) ? "" : " (the default)");
  }
  return {
      fmt::format("{} steps; {} angles {}; {} of {} radii {}", p.integer("steps"), p.integer("nth"),
                  extent("th"), p.integer("nr"), p.integer("grid"), extent("r")),
      constants};
}

Parameters survey_shape(ladder::Random& random, double size) {
  const double points = ladder::log_between(1e2, 3e8, size);
  const double steps = std::round(random.log_uniform(1, std::min(points / 10, 1e5)));
  const auto sides = ladder::lopsided(random, points / steps, 2, 16);
  return shape(std::llround(steps), sides[0], sides[1]);
}

const ladder::AddProblem problem({
    .name = Args::problem,
    .summary = "source term of a particle orbiting a black hole, in double precision",
    .parameters = parameters(),
    .inputs = inputs(read_orbit, read_radii, read_angles),
    .outputs = outputs(),
    .cases = {{.name = "post",
               .parameters = shape(1, 1, 240, {{"grid", 2048}}),
               .quick = true,
               .clock = ladder::Clock::total},
              {.name = "patch", .parameters = shape(1, 64, 240), .clock = ladder::Clock::total},
              {.name = "orbit", .parameters = shape(4096, 32, 240)}},
    .generate = generate,
    .settle = settle_with_constants,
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
}  // namespace teukolsky
