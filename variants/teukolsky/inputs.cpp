#include "variants/teukolsky/inputs.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>

#include "ladder/files.hpp"
#include "ladder/table.hpp"
#include "variants/teukolsky/factors.hpp"

namespace teukolsky {
namespace {

using ladder::Array;
using ladder::InputError;
using ladder::Instance;
using std::numbers::pi;

/// The source holds eighth powers of lengths, which must not overflow.
constexpr double kLargestLength = 1e20;

/// In the order of Particle's members.
constexpr std::array<const char*, kOrbitColumns> kColumnNames = {
    "rp",    "tp",      "phip",    "drdt",   "d2rdt2",  "d3rdt3",
    "dthdt", "d2thdt2", "d3thdt3", "dphidt", "d2phidt2"};

/// Such as "orbit.csv: orbit[3]: tp is 0, ...".
InputError bad_entry(const Instance& instance, const std::string& input, std::int64_t index,
                     const std::string& cause) {
  const auto file = instance.files.find(input);
  const std::string origin = file == instance.files.end() ? "" : file->second.string() + ": ";
  return InputError{fmt::format("{}{}[{}]: {}", origin, input, index, cause)};
}

void require_outside_horizon(const Instance& instance, const Constants<double>& given,
                             const std::string& input, std::int64_t index, double r) {
  if (r > given.horizon() && r - given.M > given.half_gap() && r <= kLargestLength) return;
  throw bad_entry(
      instance, input, index,
      fmt::format("the radius is {}, but must be outside the horizon at {}, and at most {}", r,
                  given.horizon(), kLargestLength));
}

void require_valid_field_points(const Instance& instance) {
  const Constants<double> given = constants_of(instance.parameters);
  const auto r = instance.inputs.at("r").view<const double>();
  for (std::int64_t i = 0; i < r.size; ++i) require_outside_horizon(instance, given, "r", i, r[i]);
  const auto th = instance.inputs.at("th").view<const double>();
  for (std::int64_t j = 0; j < th.size; ++j) {
    if (th[j] >= 0 && th[j] <= pi) continue;
    throw bad_entry(instance, "th", j,
                    fmt::format("the angle is {}, but must be from 0 to pi, in radians", th[j]));
  }
}

void settle_window(Instance& instance) {
  const std::int64_t grid = instance.parameters.integer("grid");
  const std::int64_t nr = instance.parameters.integer("nr");
  if (instance.inputs.contains("first")) {
    const std::int64_t first = instance.inputs.at("first").view<const std::int64_t>()[0];
    if (first >= 0 && first <= grid - nr) return;
    throw bad_entry(
        instance, "first", 0,
        fmt::format("nr={} radii from number {} on do not fit a grid of {}", nr, first, grid));
  }
  if (instance.given.contains("nr") && nr != grid) {
    throw InputError(fmt::format(
        "nr is {}, but r has {} radii: give the input 'first' to use a part of them", nr, grid));
  }
  instance.parameters.set("nr", grid);
}

}  // namespace

Array read_orbit(const std::filesystem::path& file, ladder::Parameters&) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  std::vector<ladder::DataColumn> columns;
  columns.reserve(kOrbitColumns);
  for (const char* name : kColumnNames) columns.push_back({.name = name});
  const ladder::DataTable table = ladder::read_table(file, columns);
  return Array::from(table.numbers, {table.rows(), kOrbitColumns});
}

Array read_axis(const std::filesystem::path& file, const std::string& name) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  const auto table = ladder::read_table(file, {{.name = name}}, ladder::TableHeader::optional);
  return Array::from(table.numbers, {table.rows()});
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

void require_valid_orbit(const Instance& instance) {
  const auto numbers = instance.inputs.at("orbit").view<const double>();
  for (std::int64_t i = 0; i < numbers.size; ++i) {
    if (std::isfinite(numbers[i])) continue;
    throw bad_entry(instance, "orbit", i / kOrbitColumns,
                    fmt::format("{} is {}", kColumnNames[i % kOrbitColumns], numbers[i]));
  }
  const Constants<double> given = constants_of(instance.parameters);
  const auto orbit = orbit_of(instance);
  for (std::int64_t s = 0; s < std::ssize(orbit); ++s) {
    require_outside_horizon(instance, given, "orbit", s, orbit[s].rp);
    if (orbit[s].tp <= 0 || orbit[s].tp >= pi) {
      throw bad_entry(
          instance, "orbit", s,
          fmt::format("tp is {}, but must lie between the poles at 0 and pi", orbit[s].tp));
    }
    // C00 is made of all that the other coefficients are.
    const Value c00 = make_step(given, orbit[s]).c.c00;
    if (!std::isfinite(c00.re + c00.im)) {
      throw bad_entry(
          instance, "orbit", s,
          fmt::format("the source is not finite with E={} and lz={}", given.E, given.lz));
    }
  }
}

void settle(Instance& instance) {
  require_valid_constants(instance);
  require_valid_orbit(instance);
  require_valid_field_points(instance);
  settle_window(instance);
}

}  // namespace teukolsky
