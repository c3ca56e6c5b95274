#include "problems/fourier/domain.hpp"

#include <fmt/format.h>

#include <cfloat>

#include "ladder/find_first.hpp"

namespace fourier {
namespace {

using ladder::generator_choice;
using ladder::Instance;
using ladder::Integers;
using ladder::Reals;
using ladder::type_of;

constexpr double kMaxSide = 1 << 24;
/// Fewer atoms are checked before other threads would have started.
constexpr std::int64_t kParallelFrom = 1 << 14;

template <class Coordinate>
void require_finite_phases(const Instance& instance, const Args& args) {
  Triple<double> largest_k{};
  for (int axis = 0; axis < kAxes; ++axis) {
    largest_k[axis] = std::abs(args.kmin[axis]) + std::abs(args.kstep[axis]) * args.grid[axis];
  }
  const auto* const points = static_cast<const Coordinate*>(args.points);
  const auto faults = [=](std::int64_t atom, int axis) -> int {
    return !std::isfinite(points[kAxes * atom + axis] * largest_k[axis]);
  };
  const std::int64_t atom = ladder::find_first(
      args.atoms, [=](std::int64_t i) { return faults(i, 0) + faults(i, 1) + faults(i, 2) > 0; },
      kParallelFrom);
  for (int axis = 0; atom < args.atoms && axis < kAxes; ++axis) {
    if (faults(atom, axis) == 0) continue;
    throw instance.error_in(
        "points", fmt::format("atom {} (from 0) has {} = {}, so its phase is not finite", atom,
                              "xyz"[axis], args.position(atom, axis)));
  }
}

}  // namespace

std::vector<ladder::Parameter> parameters() {
  return {
      {.name = "n", .value = 2000, .help = "atoms", .minimum = 0},
      {.name = "grid",
       .value = Integers{50, 50, 50},
       .help = "values of k on each axis",
       .minimum = 1,
       .maximum = kMaxSide},
      {.name = "kmin",
       .value = Reals{-0.5, -0.5, -0.5},
       .help = "the first k, in inverse length units"},
      {.name = "kstep", .value = Reals{0.02, 0.02, 0.02}, .help = "from one k to the next"},
      {.name = "tolerance",
       .value = 1e-4,
       .help = "the error allowed, relative to the diffuse background",
       .minimum = kTightestTolerance,
       .maximum = 0.1},
      generator_choice("layout", "where the atoms lie",
                       {"uniform", "clustered", "crystal", "perfect", "far", "lattice", "spot"}),
      generator_choice("weighting", "their weights", {"none", "mixed", "huge", "tiny", "zero"}),
      generator_choice("precision", "the type of their coordinates", {"float32", "float64"})};
}

std::vector<ladder::Input> inputs(const Reader& read_points, const Reader& read_weights) {
  return {{.name = "points",
           .types = {type_of<float>, type_of<double>},
           .shape = {"n", kAxes},
           .read = read_points},
          {.name = "weights",
           .types = {type_of<double>},
           .shape = {"n"},
           .optional = true,
           .read = read_weights}};
}

std::vector<ladder::Output> outputs() {
  return {
      {.name = "sums", .type = type_of<Complex<float>>, .shape = {"grid.z", "grid.y", "grid.x"}}};
}

void require_valid_sizes(const Instance& instance) {
  // No machine holds this many, and fewer leave room to index the fine grid.
  constexpr double kMaxSums = 0x1p48;
  const Index grid = Args::from(instance.parameters).grid;
  const double sums = 1.0 * grid[0] * grid[1] * grid[2];
  if (sums <= kMaxSums) return;
  throw ladder::InputError(fmt::format("the grid's sums alone need {:.3g} GB of memory",
                                       sums * sizeof(Complex<float>) / 1e9));
}

void require_valid_points(const Instance& instance, const Args& args) {
  if (args.wide) return require_finite_phases<double>(instance, args);
  require_finite_phases<float>(instance, args);
}

void require_valid_weights(const Instance& instance, const Args& args) {
  // Below this, the digits that the check asks for would fall among float32's subnormals.
  constexpr double kLightest = FLT_MIN / FLT_EPSILON;
  const double* const weights = args.weights;
  double sum = 0, heaviest = 0;
#pragma omp parallel for simd reduction(+ : sum) \
    reduction(max : heaviest) if (parallel : args.atoms >= kParallelFrom)
  for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
    const double size = std::abs(weights[atom]);
    sum += size;
    heaviest = size > heaviest ? size : heaviest;
  }
  if (sum < FLT_MAX / 2 && (heaviest == 0 || heaviest > kLightest)) return;

  const std::int64_t atom =
      ladder::find_first(args.atoms, [=](std::int64_t i) { return !std::isfinite(weights[i]); });
  throw instance.error_in(
      "weights", atom < args.atoms
                     ? fmt::format("atom {} (from 0) has the weight {}", atom, weights[atom])
                     : fmt::format("the sums could reach {:.3g}, which float32 cannot hold in "
                                   "full; rescale the weights",
                                   sum));
}

}  // namespace fourier
