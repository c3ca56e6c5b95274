// The declaration of `bioheat`: file formats, cases and work.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "ladder/lopsided.hpp"
#include "problems/bioheat/answers.hpp"
#include "problems/bioheat/bioheat.hpp"
#include "problems/bioheat/domain.hpp"
#include "problems/bioheat/generate.hpp"
#include "problems/bioheat/tissues.hpp"
#include "problems/bioheat/volumes.hpp"

namespace bioheat {
namespace {

using ladder::Instance;
using ladder::Integers;
using ladder::Parameters;
using ladder::Reals;

void settle(Instance& instance) {
  settle_volumes(instance);
  require_sound_grid(instance);
  settle_body(instance, tissue_names(instance));
}

std::vector<std::string> describe(const Instance& instance, const ladder::Arrays& outputs) {
  const Parameters& p = instance.parameters;
  const auto end = outputs.at("temperature").view<const float>();
  const float* const warmest = std::max_element(end.begin(), end.end());
  return {fmt::format("{} voxels in x, y, z, {:g} mm apart{}; blood at {:g} °C",
                      fmt::join(p.integers("grid"), " x "), fmt::join(p.reals("spacing"), ", "),
                      instance.given.contains("spacing") ? "" : " (the default)", p.real("blood")),
          fmt::format("{} steps of dt = {:g} s simulate {:g} s", p.integer("steps"), p.real("dt"),
                      p.real("steps") * p.real("dt")),
          fmt::format("hottest {:g} °C; at the end {:g} °C, at {}",
                      outputs.at("hottest").view<const float>()[0], *warmest,
                      voxel_name(instance, warmest - end.begin()))};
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
    .parameters = parameters(),
    .inputs = inputs(read_labels, read_volume, read_tissues),
    .outputs = outputs({{".nii", write_volume}, {".nii.gz", write_volume}}),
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
    .describe = describe,
});

}  // namespace
}  // namespace bioheat
