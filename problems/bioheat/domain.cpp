#include "problems/bioheat/domain.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ladder/find_first.hpp"
#include "problems/bioheat/bioheat.hpp"
#include "problems/bioheat/tissue_rows.hpp"

namespace bioheat {
namespace {

using ladder::InputError;
using ladder::Instance;
using ladder::Integers;
using ladder::Reals;
using ladder::type_of;

constexpr double kFinestSpacing = 1e-6, kCoarsestSpacing = 1e6;
constexpr double kShareOfLimit = 0.9;
/// Far beyond any real temperature or power, and far below where float32 sums overflow.
constexpr float kLargestValue = 1e20F;

std::vector<ladder::Extent> volume_shape() { return {"grid.z", "grid.y", "grid.x"}; }

/// Finds the steps, or else dt. Whole steps that do not fill `duration` are shortened until they
/// do.
void fill_duration(Instance& instance, double duration, double longest_dt) {
  ladder::Parameters& parameters = instance.parameters;
  const double dt = parameters.real("dt");
  // Or 0.3 s in steps of 0.1 s would take four.
  constexpr double kRounding = 1e-9;
  double steps = std::ceil(duration / (dt > 0 ? dt : longest_dt) * (1 - kRounding));
  if (instance.given.contains("steps")) {
    steps = parameters.real("steps");
    if ((steps == 0) != (duration == 0) ||
        (dt > 0 && std::abs(steps * dt - duration) > kRounding * duration)) {
      throw InputError(fmt::format("{} steps do not make a duration of {} s{}; leave out steps",
                                   steps, duration,
                                   dt > 0 ? fmt::format(" at dt = {} s", dt) : ""));
    }
  }
  if (steps > kMaxSteps) {
    throw InputError(fmt::format("a duration of {} s takes {:.3g} steps; the limit is {}", duration,
                                 steps, kMaxSteps));
  }
  parameters.set("steps", static_cast<std::int64_t>(steps));
  if (steps > 0) parameters.set("dt", duration / steps);
}

void settle_time(Instance& instance, const std::vector<std::string>& tissue_names) {
  ladder::Parameters& parameters = instance.parameters;
  const reference::StepLimit limit = body_of(instance).step_limit();
  // Where no heat flows any step is exact, and one second will do.
  const double automatic = std::isinf(limit.seconds) ? 1 : kShareOfLimit * limit.seconds;
  if (instance.given.erase("duration") > 0)
    fill_duration(instance, parameters.real("duration"), automatic);
  parameters.erase("duration");
  const double dt = parameters.real("dt");
  if (dt > limit.seconds) {
    throw InputError(fmt::format("dt = {} s is unstable: the limit is {} s, set by tissue {}", dt,
                                 limit.seconds, tissue_names[limit.tissue]));
  }
  if (dt == 0) parameters.set("dt", automatic);
}

}  // namespace

std::vector<ladder::Parameter> parameters() {
  return {{.name = "grid",
           .value = Integers{64, 64, 64},
           .help = "voxels",
           .minimum = 1,
           .maximum = kMaxPlaneSize},
          {.name = "media", .value = 73, .help = "rows of the tissue table", .minimum = 1},
          {.name = "spacing",
           .value = Reals{1, 1, 1},
           .help = "mm between voxels; a NIfTI header sets it",
           .minimum = kFinestSpacing,
           .maximum = kCoarsestSpacing},
          {.name = "dt",
           .value = 0.0,
           .help = "seconds a step; 0 takes 0.9 of the stability limit",
           .minimum = 0,
           .maximum = 1e9},
          {.name = "steps", .value = 100, .help = "time steps", .minimum = 0, .maximum = kMaxSteps},
          {.name = "duration",
           .value = 0.0,
           .help = "if set, the seconds to simulate, which give the steps or else dt",
           .minimum = 0,
           .maximum = 1e18},
          {.name = "blood", .value = 37.0, .help = "its °C", .minimum = 0, .maximum = 100},
          ladder::generator_choice("body", "how the media lie", {"shells", "head", "noise"}),
          ladder::generator_choice("start", "a chilled body is hottest partway through the run",
                                   {"warm", "chilled"})};
}

std::vector<ladder::Input> inputs(const Reader& read_labels, const Reader& read_volume,
                                  const Reader& read_tissues) {
  const auto optional_volume = [&](const char* name) -> ladder::Input {
    return {.name = name,
            .types = {type_of<float>},
            .shape = volume_shape(),
            .optional = true,
            .read = read_volume};
  };
  return {{.name = "labels",
           .types = {type_of<std::uint8_t>, type_of<std::int32_t>},
           .shape = volume_shape(),
           .fixed = true,
           .read = read_labels},
          {.name = "tissues",
           .types = {type_of<double>},
           .shape = {"media", kColumns},
           .fixed = true,
           .read = read_tissues},
          optional_volume("temperature"),
          optional_volume("source"),
          optional_volume("sink")};
}

std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& volume_formats) {
  return {{.name = "temperature",
           .type = type_of<float>,
           .shape = volume_shape(),
           .formats = volume_formats},
          {.name = "hottest", .type = type_of<float>, .shape = {1}}};
}

void require_sound_grid(const Instance& instance) {
  const auto [nx, ny, nz] = instance.parameters.integers("grid");
  if (nx * ny > kMaxPlaneSize) {
    throw InputError(fmt::format("a plane has {} voxels; the limit is {}", nx * ny, kMaxPlaneSize));
  }
  for (const double step : instance.parameters.reals("spacing")) {
    if (step >= kFinestSpacing && step <= kCoarsestSpacing) continue;
    throw InputError(fmt::format("a spacing of {} mm is outside {} to {}: add --set spacing=X,Y,Z",
                                 step, kFinestSpacing, kCoarsestSpacing));
  }
}

void settle_body(Instance& instance, const std::vector<std::string>& tissue_names) {
  settle_time(instance, settle_tissues(instance, tissue_names));
}

void require_in_range(const Instance& instance, const std::string& name,
                      ladder::View<const float> values) {
  const std::int64_t first = ladder::find_first(
      values.size, [=](std::int64_t i) { return !(std::abs(values[i]) <= kLargestValue); });
  if (first == values.size) return;
  throw InputError(fmt::format("{}: the {} at {} is {}", origin_of(instance, name), name,
                               voxel_name(instance, first), values[first]));
}

reference::Body body_of(const Instance& instance) {
  const auto labels = instance.inputs.at("labels").view<const std::uint8_t>();
  return {instance.parameters.integers("grid"), instance.parameters.reals("spacing"),
          std::span(labels.begin(), labels.end()),
          tissues_in(instance.inputs.at("tissues").view<const double>())};
}

std::string voxel_name(const Instance& instance, std::int64_t index) {
  const auto [nx, ny, nz] = instance.parameters.integers("grid");
  return fmt::format("x {}, y {}, z {}", index % nx, index / nx % ny, index / nx / ny);
}

std::string origin_of(const Instance& instance, const std::string& input) {
  const auto file = instance.files.find(input);
  return file == instance.files.end() ? "'" + input + "'" : file->second.string();
}

}  // namespace bioheat
