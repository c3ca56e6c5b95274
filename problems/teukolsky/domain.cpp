#include "problems/teukolsky/domain.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "ladder/find_first.hpp"

namespace teukolsky {
namespace {

using ladder::InputError;
using ladder::Instance;
using ladder::type_of;
using std::numbers::pi;

/// The source holds eighth powers of lengths, which must not overflow.
constexpr double kLargestLength = 1e20;

/// Such as "orbit.csv: orbit[3]: tp is 0, ...".
InputError bad_entry(const Instance& instance, const std::string& input, std::int64_t index,
                     const std::string& cause) {
  const auto file = instance.files.find(input);
  const std::string origin = file == instance.files.end() ? "" : file->second.string() + ": ";
  return InputError{fmt::format("{}{}[{}]: {}", origin, input, index, cause)};
}

bool outside_horizon(const Constants<double>& given, double r) {
  return r > given.horizon() && r - given.M > given.half_gap() && r <= kLargestLength;
}

std::string radius_fault(const Constants<double>& given, double r) {
  return fmt::format("the radius is {}, but must be outside the horizon at {}, and at most {}", r,
                     given.horizon(), kLargestLength);
}

[[gnu::flatten]] bool has_finite_source(const Constants<double>& given,
                                        const Particle<double>& particle) {
  // C00 is made of all that the other coefficients are.
  const Value c00 = make_step(given, particle).c.c00;
  return std::isfinite(c00.re + c00.im);
}

/// What is wrong with a time step, or nothing.
std::string fault_of(const Constants<double>& given, const Particle<double>& particle) {
  const auto numbers = std::bit_cast<std::array<double, kOrbitColumns>>(particle);
  for (int i = 0; i < kOrbitColumns; ++i) {
    if (!std::isfinite(numbers[i])) return fmt::format("{} is {}", kColumnNames[i], numbers[i]);
  }
  if (!outside_horizon(given, particle.rp)) return radius_fault(given, particle.rp);
  if (particle.tp <= 0 || particle.tp >= pi) {
    return fmt::format("tp is {}, but must lie between the poles at 0 and pi", particle.tp);
  }
  if (has_finite_source(given, particle)) return {};
  return fmt::format("the source is not finite with E={} and lz={}", given.E, given.lz);
}

void settle_window(Instance& instance) {
  const std::int64_t grid = instance.parameters.integer("grid");
  const std::int64_t nr = instance.parameters.integer("nr");
  if (instance.inputs.contains("first")) {
    const std::int64_t first = instance.inputs.at("first").view<const std::int64_t>()[0];
    return require_valid_window(instance, first, nr, grid);
  }
  if (instance.given.contains("nr") && nr != grid) {
    throw InputError(fmt::format(
        "nr is {}, but r has {} radii: give the input 'first' to use a part of them", nr, grid));
  }
  instance.parameters.set("nr", grid);
}

}  // namespace

std::vector<ladder::Parameter> parameters() {
  return {{.name = "steps", .value = 1, .help = "time steps", .minimum = 1},
          {.name = "nth", .value = 1, .help = "angles", .minimum = 1},
          {.name = "nr", .value = 240, .help = "radii that a call uses", .minimum = 1},
          {.name = "grid", .value = 240, .help = "radii in the fixed grid", .minimum = 1},
          {.name = "M", .value = 1.0, .help = "the hole's mass"},
          {.name = "a", .value = 0.9, .help = "the hole's spin, a length"},
          {.name = "nmu", .value = 1.0, .help = "the particle's mass"},
          {.name = "mm", .value = 2, .help = "the azimuthal mode"},
          {.name = "E", .value = 0.94, .help = "energy per unit mass"},
          {.name = "lz", .value = 2.65, .help = "axial angular momentum per unit mass"},
          {.name = "wr", .value = 0.2, .help = "the Gaussian's width in r"},
          {.name = "wt", .value = 0.1, .help = "the Gaussian's width in theta, in radians"},
          {.name = "Q",
           .value = 2.3,
           .help = "Carter's constant",
           .minimum = 0,
           .generator_only = true},
          {.name = "r0", .value = 7.0, .help = "a radius on the orbit", .generator_only = true},
          {.name = "dt", .value = 0.5, .help = "the time step", .generator_only = true}};
}

std::vector<ladder::Input> inputs(const Reader& read_orbit, const Reader& read_r,
                                  const Reader& read_th) {
  return {
      {.name = "orbit",
       .types = {type_of<double>},
       .shape = {"steps", kOrbitColumns},
       .read = read_orbit},
      {.name = "r", .types = {type_of<double>}, .shape = {"grid"}, .fixed = true, .read = read_r},
      {.name = "th", .types = {type_of<double>}, .shape = {"nth"}, .read = read_th},
      {.name = "first", .types = {type_of<std::int64_t>}, .shape = {1}, .optional = true}};
}

std::vector<ladder::Output> outputs() {
  return {{.name = "source", .type = type_of<Value>, .shape = {"steps", "nth", "nr"}}};
}

std::span<Particle<double>> orbit_of(const Instance& instance) {
  const auto numbers = instance.inputs.at("orbit").view<double>();
  return {reinterpret_cast<Particle<double>*>(numbers.data),
          static_cast<std::size_t>(numbers.size / kOrbitColumns)};
}

void require_valid_constants(const Instance& instance) {
  const Constants<double> given = constants_of(instance.parameters);
  if (!(std::abs(given.a) < given.M)) {
    throw InputError(
        fmt::format("a is {} and M is {}, but a black hole needs |a| < M", given.a, given.M));
  }
  for (const char* name : {"wr", "wt"}) {
    const double width = instance.parameters.real(name);
    if (!(width >= 1 / kLargestLength && width <= kLargestLength)) {
      throw InputError(fmt::format("the width {} is {}, but must be from {} to {}", name, width,
                                   1 / kLargestLength, kLargestLength));
    }
  }
}

void require_valid_radii(const Instance& instance) {
  const Constants<double> given = constants_of(instance.parameters);
  const auto r = instance.inputs.at("r").view<const double>();
  for (std::int64_t i = 0; i < r.size; ++i) {
    if (!outside_horizon(given, r[i])) throw bad_entry(instance, "r", i, radius_fault(given, r[i]));
  }
}

void require_valid_orbit(const Instance& instance, const Constants<double>& given,
                         std::span<const Particle<double>> orbit) {
  constexpr std::int64_t kParallelFrom = 128;
  const std::int64_t s = ladder::find_first(
      std::ssize(orbit), [&](std::int64_t i) { return !fault_of(given, orbit[i]).empty(); },
      kParallelFrom);
  if (s < std::ssize(orbit)) throw bad_entry(instance, "orbit", s, fault_of(given, orbit[s]));
}

void require_valid_angles(const Instance& instance, ladder::View<const double> th) {
  for (std::int64_t j = 0; j < th.size; ++j) {
    if (th[j] >= 0 && th[j] <= pi) continue;
    throw bad_entry(instance, "th", j,
                    fmt::format("the angle is {}, but must be from 0 to pi, in radians", th[j]));
  }
}

void require_valid_window(const Instance& instance, std::int64_t first, std::int64_t nr,
                          std::int64_t grid) {
  if (first >= 0 && first <= grid - nr) return;
  throw bad_entry(
      instance, "first", 0,
      fmt::format("nr={} radii from number {} on do not fit a grid of {}", nr, first, grid));
}

void settle(Instance& instance) {
  require_valid_constants(instance);
  require_valid_orbit(instance, constants_of(instance.parameters), orbit_of(instance));
  require_valid_radii(instance);
  require_valid_angles(instance, instance.inputs.at("th").view<const double>());
  settle_window(instance);
}

}  // namespace teukolsky
