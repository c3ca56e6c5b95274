#include "variants/bioheat/parts/brick_plan.hpp"

#include <algorithm>

#include "variants/bioheat/parts/estimates.hpp"

namespace bioheat {
namespace {

constexpr int kWarp = 32;
constexpr int capacity(int stacks_each) {
  return stacks_each * BrickShape::most_threads(stacks_each);
}
constexpr int kMostStacks = capacity(BrickShape::kMostStacksEach);

int ceil_div(int count, int each) { return static_cast<int>(ladder::ceil_div(count, each)); }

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
  plan.microseconds = estimate_fitted_bricks(shapes, plan, card);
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
