// The declaration of `fourier`: cases and work.
#include <fmt/format.h>

#include "ladder/lopsided.hpp"
#include "problems/fourier/atom_files.hpp"
#include "problems/fourier/check.hpp"
#include "problems/fourier/domain.hpp"
#include "problems/fourier/fourier.hpp"
#include "problems/fourier/generate.hpp"

namespace fourier {
namespace {

using ladder::Instance;
using ladder::Integers;
using ladder::Parameters;
using ladder::Reals;

void settle(Instance& instance) {
  require_valid_sizes(instance);
  const Args args = Args::from(instance);
  require_valid_points(instance, args);
  if (args.weighted) require_valid_weights(instance, args);
}

std::vector<std::string> describe(const Instance& instance, const ladder::Arrays&) {
  const Args args = Args::from(instance);
  std::vector<std::string> lines = {fmt::format("{} atoms, {}; tolerance {}", args.atoms,
                                                args.weighted ? "with weights" : "each of weight 1",
                                                args.tolerance)};
  for (int axis = 0; axis < kAxes; ++axis) {
    double low = INFINITY, high = -INFINITY;
#pragma omp parallel for reduction(min : low) reduction(max : high)
    for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
      low = std::min(low, args.position(atom, axis));
      high = std::max(high, args.position(atom, axis));
    }
    lines.push_back(fmt::format(
        "{}: {}{} values of k from {:g} to {:g}", "xyz"[axis],
        args.atoms > 0 ? fmt::format("atoms from {:g} to {:g}; ", low, high) : "", args.grid[axis],
        args.kmin[axis], args.kmin[axis] + args.kstep[axis] * (args.grid[axis] - 1)));
  }
  return lines;
}

ladder::Work work(const Instance& instance) {
  return {.amount = count_terms(instance.parameters), .unit = "term"};
}

/// A window that is off centre by a different amount on each axis.
Parameters shape(std::int64_t n, const Integers& grid, const Parameters& more = {},
                 double step = 0.02) {
  constexpr Reals kFirstInWindows = {0.2, -0.19, -0.37};
  Reals kmin{};
  for (int axis = 0; axis < kAxes; ++axis) {
    kmin[axis] = kFirstInWindows[axis] * static_cast<double>(grid[axis]) * step;
  }
  return Parameters{{"n", n}, {"grid", grid}, {"kmin", kmin}, {"kstep", Reals{step, step, step}}}
      .with(more);
}

std::vector<ladder::Case> cases() {
  constexpr Integers kMedium = {100, 100, 100}, kLarge = {256, 256, 256};
  constexpr double kAluminium002 = 2 / kAluminiumLattice;
  // Every 32nd k is then a point of the reciprocal lattice.
  constexpr double kBraggStep = 1 / (32 * kAluminiumLattice), kBraggFirst = -128 * kBraggStep;
  return {
      {.name = "post", .parameters = shape(2'000, {50, 50, 50}), .quick = true},
      {.name = "typical", .parameters = shape(100'000, kMedium)},
      {.name = "dense", .parameters = shape(1'000'000, kMedium)},
      {.name = "crystal",
       .parameters = shape(1'000'000, kMedium,
                           {{"layout", "crystal"}, {"kmin", Reals{-1, -1, kAluminium002 - 1}}})},
      {.name = "sparse", .parameters = shape(1'000'000, kLarge)},
      {.name = "bragg",
       .parameters =
           shape(1'000'000, kLarge,
                 {{"layout", "perfect"}, {"kmin", Reals{kBraggFirst, kBraggFirst, kBraggFirst}}},
                 kBraggStep)},
      {.name = "crowded", .parameters = shape(10'000'000, kMedium)},
      {.name = "max", .parameters = shape(10'000'000, kLarge)},
      // The specimen of `max`, with steps four times as fine.
      {.name = "clustered",
       .parameters = shape(10'000'000, kLarge, {{"layout", "clustered"}}, 0.005)}};
}

std::vector<Parameters> awkward_shapes() {
  const Reals whole_steps = {-1, -0.5, 0.25};
  return {shape(0, {3, 4, 5}),
          shape(1, {1, 1, 1}),
          shape(2, {17, 2, 15}, {{"weighting", "zero"}}),
          shape(257, {1, 33, 16}, {{"weighting", "huge"}}),
          shape(255, {31, 1, 7}, {{"weighting", "tiny"}, {"precision", "float64"}}),
          shape(97, {503, 2, 1}),
          shape(61, {1, 2, 290}, {{"tolerance", 1e-2}}),
          shape(300, {9, 8, 7}, {{"layout", "far"}, {"precision", "float64"}}),
          shape(129, {6, 5, 4}, {{"layout", "far"}, {"kstep", Reals{-0.5, 0, 3}}}),
          shape(1009, {5, 6, 7}, {{"layout", "spot"}}),
          shape(2003, {8, 8, 8}, {{"layout", "lattice"}, {"kmin", whole_steps}}, 0.25),
          shape(9001, {7, 9, 6}, {{"weighting", "mixed"}}),
          shape(1500, {13, 11, 12}, {{"layout", "clustered"}, {"weighting", "mixed"}}),
          shape(700, {10, 9, 11}, {{"layout", "crystal"}, {"tolerance", 1e-5}}),
          shape(400, {12, 17, 10}, {{"weighting", "mixed"}, {"tolerance", 1.5e-6}}),
          shape(200, {7, 6, 9}, {{"tolerance", kTightestTolerance}})};
}

Parameters random_shape(ladder::Random& random) {
  const Integers grid = {random.integer(1, 14), random.integer(1, 14), random.integer(1, 14)};
  const std::int64_t n = random.integer(1, 900);
  return shape(
      n, grid,
      {{"kmin", Reals{random.uniform(-3, 3), random.uniform(-3, 3), random.uniform(-3, 3)}},
       {"weighting", random.integer(0, 1) == 0 ? "none" : "mixed"},
       {"tolerance", std::pow(10, random.uniform(-5, -2))}});
}

Parameters survey_shape(ladder::Random& random, double size) {
  // Either may be the large one: few atoms on a fine grid, or many on a coarse one.
  double atoms = ladder::log_between(1e2, 3e7, size), sums = random.log_uniform(10, atoms);
  if (random.integer(0, 1) == 0) std::swap(atoms, sums);
  const auto sides = ladder::lopsided(random, sums, kAxes, 8);
  return shape(std::llround(atoms), {sides[0], sides[1], sides[2]});
}

const ladder::AddProblem problem({
    .name = Args::problem,
    .summary = "structure factor of a point cloud",
    .parameters = parameters(),
    .inputs = inputs(read_points, read_weights),
    .outputs = outputs(),
    .cases = cases(),
    .generate = generate,
    .settle = settle,
    .perturb = perturb,
    .reference = answers,
    .oracle = oracle(),
    .compare = compare,
    .work = work,
    .awkward_shapes = awkward_shapes(),
    .random_shape = random_shape,
    .survey_shape = survey_shape,
    .describe = describe,
});

}  // namespace
}  // namespace fourier
