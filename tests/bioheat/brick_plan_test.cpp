// How `fitted_bricks` cuts a body into bricks.
#include <gtest/gtest.h>

#include "ladder/lopsided.hpp"
#include "variants/bioheat/parts/brick_plan.hpp"

namespace bioheat {
namespace {

const ladder::Card kH100 = {.multiprocessors = 132, .shared_bytes_per_block = 227 << 10};
const ladder::Card kT4 = {.multiprocessors = 40, .shared_bytes_per_block = 64 << 10};

Args body(int nx, int ny, int nz) { return {.grid = {nx, ny, nz, nx}, .steps = 100}; }

void expect_sound(const BrickPlan& plan, const Grid& given, const ladder::Card& card) {
  const BrickShape& shape = plan.shape;
  const Grid grid = Layout::packed(given, plan.order).grid;
  const int lengths[] = {grid.nx, grid.ny, grid.nz};
  for (int axis = 0; axis < 3; ++axis) {
    const int side = shape.sides[axis] * (axis == 2 ? kQuad : 1);
    EXPECT_EQ(shape.counts[axis], ladder::ceil_div(lengths[axis], side));
  }
  EXPECT_LE(shape.bricks(), card.multiprocessors);
  EXPECT_LE(plan.shared_bytes, card.shared_bytes_per_block);
  EXPECT_LE(plan.threads, BrickShape::most_threads(plan.stacks_each));
  EXPECT_LE(shape.stacks(), plan.threads * plan.stacks_each);
  EXPECT_LE(shape.halo(), plan.threads * BrickShape::halo_stacks_each(plan.stacks_each));
}

TEST(BrickPlans, CoverTheBodyAndFitTheCard) {
  ladder::Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const double voxels = random.log_uniform(1, 2e6);
    const auto sides = ladder::lopsided(random, voxels, 3, 8);
    const Args shapes = body(sides[0], sides[1], sides[2]);
    for (const ladder::Card& card : {kH100, kT4}) {
      const std::optional<BrickPlan> plan = plan_bricks(shapes, card);
      EXPECT_TRUE(plan || voxels > 1000 * card.multiprocessors) << trial;
      if (plan) expect_sound(*plan, shapes.grid, card);
    }
  }
}

}  // namespace
}  // namespace bioheat
