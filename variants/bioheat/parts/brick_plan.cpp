#include "variants/bioheat/parts/brick_plan.hpp"

#include <algorithm>
#include <numeric>

namespace bioheat {
namespace {

constexpr int kWarp = 32;
constexpr int capacity(int stacks_each) {
  return stacks_each * BrickShape::most_threads(stacks_each);
}
constexpr int kMostStacks = capacity(BrickShape::kMostStacksEach);

int ceil_div(int count, int each) { return static_cast<int>(ladder::ceil_div(count, each)); }

/// Fitted on an H100. A step is bound by shared memory, and then by the trip through L2.
double estimate(const BrickPlan& plan, std::int64_t steps) {
  constexpr double kLaunch = 14.5, kLoadStack = 0.0025, kLoadVoxel = 1.6e-5;
  constexpr double kBarrier = 0.13, kUpdateStack = 0.00067, kConflict = 0.00019, kFewWarps = 0.29;
  constexpr double kTrip = 0.54, kFetchStack = 0.00039;
  const BrickShape& shape = plan.shape;
  // Eight threads read their stacks at once, and meet in a bank if a row ends among them.
  const int width = shape.sides[0];
  const double conflicts = std::min(1.0, (8.0 - std::gcd(width, 8)) / width);
  const double exchange = shape.bricks() > 1 ? kTrip + kFetchStack * shape.halo() : 0;
  const double step = kBarrier + (kUpdateStack + kConflict * conflicts) * shape.stacks() +
                      (BrickShape::all_in_registers(plan.stacks_each) ? 0 : kFewWarps) + exchange;
  // Loads are coalesced only if threads follow the caller's rows.
  const double load = kLoadStack * (shape.stacks() + shape.halo()) * (plan.order[0] == 0 ? 1 : 2);
  const double voxels = kQuad * shape.stacks() * shape.bricks();
  return kLaunch + load + kLoadVoxel * voxels + exchange + step * static_cast<double>(steps);
}

std::optional<BrickPlan> plan_for(const AxisOrder& order, const BrickShape& shape,
                                  const Args& shapes, const ladder::Card& card) {
  if (shape.stacks() > kMostStacks) return {};
  const int stacks = shape.stacks();
  const int each = stacks <= capacity(1)   ? 1
                   : stacks <= capacity(2) ? 2
                                           : BrickShape::kMostStacksEach;
  const int halo_stacks = BrickShape::halo_stacks_each(each);
  const int wanted = ceil_div(std::max(stacks, shape.halo()), kWarp) * kWarp;
  const int threads = std::min(wanted, BrickShape::most_threads(each));
  std::size_t bytes = 2 * sizeof(Quad<float>) * shape.slots();
  if (!BrickShape::all_in_registers(each)) {
    bytes += threads * (each * sizeof(StackTerms) + halo_stacks * sizeof(HaloLink));
  }
  if (shape.halo() > halo_stacks * threads || bytes > card.shared_bytes_per_block) return {};
  BrickPlan plan{order, shape, each, threads, bytes, 0};
  plan.microseconds = estimate(plan, shapes.steps);
  return plan;
}

/// Equal bricks, and no more of them than `most` along each axis.
BrickShape cut(const Grid& grid, const std::array<int, 3>& most) {
  const int stacks[] = {grid.nx, grid.ny, ceil_div(grid.nz, kQuad)};
  BrickShape shape{};
  for (int axis = 0; axis < 3; ++axis) {
    shape.sides[axis] = ceil_div(stacks[axis], most[axis]);
    shape.counts[axis] = ceil_div(stacks[axis], shape.sides[axis]);
  }
  return shape;
}

}  // namespace

std::optional<BrickPlan> plan_bricks(const Args& shapes, const ladder::Card& card) {
  const int most = card.multiprocessors;
  std::optional<BrickPlan> best;
  if (shapes.grid.size() > std::int64_t{most} * kMostStacks * kQuad) return best;
  for (const AxisOrder& order : kAxisOrders) {
    const Grid grid = Layout::packed(shapes.grid, order).grid;
    for (int x = 1; x <= most; ++x) {
      for (int y = 1; x * y <= most; ++y) {
        for (int z = 1; x * y * z <= most; ++z) {
          const auto plan = plan_for(order, cut(grid, {x, y, z}), shapes, card);
          if (plan && (!best || plan->microseconds < best->microseconds)) best = plan;
        }
      }
    }
  }
  return best;
}

}  // namespace bioheat
