// The declaration of `bioheat`: arrays, parameters, cases and work.
#include <fmt/format.h>

#include <cmath>

#include "ladder/lopsided.hpp"
#include "variants/bioheat/answers.hpp"
#include "variants/bioheat/bioheat.hpp"
#include "variants/bioheat/generate.hpp"
#include "variants/bioheat/tissues.hpp"
#include "variants/bioheat/volumes.hpp"

namespace bioheat {
namespace {

using ladder::InputError;
using ladder::Instance;
using ladder::Integers;
using ladder::Parameters;
using ladder::Reals;
using ladder::type_of;

constexpr double kFinestSpacing = 1e-6, kCoarsestSpacing = 1e6;
constexpr double kShareOfLimit = 0.9;
constexpr double kTinyShareOfLimit = 0.02;
constexpr std::int64_t kMostTinySteps = 10'000;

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

void settle_dt(Instance& instance, const std::vector<std::string>& tissue_names) {
  const reference::StepLimit limit = body_of(instance).step_limit();
  const double dt = instance.parameters.real("dt");
  if (dt > limit.seconds) {
    throw InputError(fmt::format("dt = {} s is unstable: the limit is {} s, set by tissue {}", dt,
                                 limit.seconds, tissue_names[limit.tissue]));
  }
  if (dt > 0 && dt < kTinyShareOfLimit * limit.seconds && std::isfinite(limit.seconds) &&
      instance.parameters.integer("steps") > kMostTinySteps) {
    throw InputError(fmt::format(
        "dt = {} s is so small that float32 would drop the increments of over {} steps: take "
        "fewer steps of up to {:.3g} s",
        dt, kMostTinySteps, kShareOfLimit * limit.seconds));
  }
  // Where no heat flows any step is exact, and one second will do.
  const double automatic = std::isinf(limit.seconds) ? 1 : kShareOfLimit * limit.seconds;
  if (dt == 0) instance.parameters.set("dt", automatic);
}

void settle(Instance& instance) {
  settle_volumes(instance);
  require_sound_grid(instance);
  settle_dt(instance, settle_tissues(instance));
}

ladder::Work work(const Instance& instance) {
  return {.amount = static_cast<double>(instance.inputs.at("labels").size()) *
                    static_cast<double>(instance.parameters.integer("steps")),
          .unit = "update"};
}

Parameters shape(Integers grid, std::int64_t steps, const char* body, const Parameters& more = {}) {
  return more.with({{"grid", grid}, {"steps", steps}, {"body", body}});
}

std::vector<Parameters> awkward_shapes() {
  const Parameters chilled = {{"start", "chilled"}, {"media", 1}};
  return {shape({1, 1, 1}, 3, "shells", {{"media", 1}}),
          shape({67, 1, 1}, 5, "noise"),
          shape({1, 59, 2}, 2, "noise", {{"media", 2}}),
          shape({3, 2, 131}, 9, "noise"),
          shape({8, 7, 5}, 0, "noise"),
          shape({64, 32, 3}, 1, "noise", {{"blood", 0.0}}),
          shape({65, 33, 9}, 7, "noise", {{"media", 256}, {"spacing", Reals{0.7, 1.1, 2.5}}}),
          shape({124, 9, 5}, 14, "noise", {{"media", 3}, {"spacing", Reals{2, 0.5, 1}}}),
          shape({17, 15, 19}, 23, "shells", chilled),
          shape({12, 61, 23}, 18, "head"),
          shape({70, 37, 41}, 11, "head")};
}

Parameters random_shape(ladder::Random& random) {
  const Integers grid = {random.integer(1, 130), random.integer(1, 40), random.integer(1, 12)};
  const Reals spacing = {random.uniform(0.5, 2), random.uniform(0.5, 2), random.uniform(0.5, 2)};
  const std::int64_t steps = random.integer(1, 13), media = random.integer(2, 100);
  return shape(grid, steps, "noise", {{"media", media}, {"spacing", spacing}});
}

const std::vector<ladder::Extent> kVolume = {"grid.z", "grid.y", "grid.x"};

ladder::Input optional_volume(const char* name) {
  return {.name = name,
          .types = {type_of<float>},
          .shape = kVolume,
          .optional = true,
          .read = read_volume};
}

Parameters survey_shape(ladder::Random& random, double size) {
  constexpr std::array kBodies = {"shells", "head", "noise"};
  const double voxels = ladder::log_between(1e2, 1.7e8, size);
  const auto sides = ladder::lopsided(random, voxels, 3, 8);
  // The reference takes about a second for this many updates.
  constexpr double kMostUpdates = 2e9;
  const double steps = random.log_uniform(4, std::min(1e3, kMostUpdates / voxels));
  return shape({sides[0], sides[1], sides[2]}, std::llround(steps), kBodies[random.integer(0, 2)]);
}

const ladder::AddProblem problem({
    .name = Args::problem,
    .summary = "Pennes' bioheat equation in a body of many tissues",
    .parameters = {{.name = "grid",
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
                   {.name = "steps", .value = 100, .help = "time steps", .minimum = 0},
                   {.name = "blood", .value = 37.0, .help = "its °C", .minimum = 0, .maximum = 100},
                   ladder::generator_choice("body", "how the media lie",
                                            {"shells", "head", "noise"}),
                   ladder::generator_choice("start",
                                            "a chilled body is hottest partway through the run",
                                            {"warm", "chilled"})},
    .inputs = {{.name = "labels",
                .types = {type_of<std::uint8_t>, type_of<std::int32_t>},
                .shape = kVolume,
                .fixed = true,
                .read = read_volume},
               {.name = "tissues",
                .types = {type_of<double>},
                .shape = {"media", kColumns},
                .fixed = true,
                .read = read_tissues},
               optional_volume("temperature"),
               optional_volume("source"),
               optional_volume("sink")},
    .outputs = {{.name = "temperature",
                 .type = type_of<float>,
                 .shape = kVolume,
                 .formats = {{".nii", write_volume}, {".nii.gz", write_volume}}},
                {.name = "hottest", .type = type_of<float>, .shape = {1}}},
    .cases = {{.name = "small", .parameters = shape({64, 64, 64}, 200, "shells"), .quick = true},
              {.name = "noise", .parameters = shape({256, 256, 256}, 24, "noise")},
              {.name = "head", .parameters = shape({181, 217, 181}, 100, "head")},
              {.name = "post", .parameters = shape({256, 256, 256}, 48, "shells")},
              {.name = "large", .parameters = shape({512, 512, 512}, 24, "shells")}},
    .generate = generate,
    .settle = settle,
    .perturb = perturb,
    .reference = answers,
    .compare = compare,
    .work = work,
    .awkward_shapes = awkward_shapes(),
    .random_shape = random_shape,
    .survey_shape = survey_shape,
});

}  // namespace
}  // namespace bioheat
