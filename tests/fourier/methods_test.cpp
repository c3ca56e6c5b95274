// The planning behind `best`, which runs on the host: tilings, and the estimates that rank methods.
#include <gtest/gtest.h>

#include "ladder/lopsided.hpp"
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

const ladder::Card kHopper{.capability = 90, .multiprocessors = 132};

/// How many of the tiles' lanes hold each k.
std::vector<int> count_holders(const Tiling& tiling, const Index& grid) {
  std::vector<int> holders(volume(grid));
  for (std::int64_t patch = 0; patch < tiling.tiles * kPatchesPerTile; ++patch) {
    for (int strip = 0; strip < tiling.strips; ++strip) {
      for (int i = 0; i < tiling.blocks * kBlockLength; ++i) {
        const Index k = tiling.k_at(tiling.corner(patch), strip, i);
        if (k[0] < grid[0] && k[1] < grid[1] && k[2] < grid[2]) ++holders[flatten(k, grid)];
      }
    }
  }
  return holders;
}

TEST(FourierTiling, CoversEveryKAndEveryAtomOnce) {
  ladder::Random random(1);
  const auto draw = [&](int low, int high) { return static_cast<int>(random.integer(low, high)); };
  for (int trial = 0; trial < 300; ++trial) {
    Args shapes{.atoms = std::llround(random.log_uniform(1, 1e10))};
    const auto sides = ladder::lopsided(random, random.log_uniform(1, 1e4), kAxes, 8);
    for (int axis = 0; axis < kAxes; ++axis) shapes.grid[axis] = static_cast<int>(sides[axis]);
    const Tiling tiling = trial % 10 == 0
                              ? choose_tiling(shapes, kHopper)
                              : make_tiling(shapes, draw(1, kMostRepeats), draw(1, kMostRepeats),
                                            draw(0, 2), draw(0, 2), draw(1, 1000));
    EXPECT_EQ(count_holders(tiling, shapes.grid), std::vector<int>(volume(shapes.grid), 1));
    EXPECT_EQ(tiling.shares, ladder::ceil_div(shapes.atoms, tiling.atoms_per_share));
  }
}

bool prefers_direct_sum(const Args& shapes, const ladder::Card& card) {
  const Plan plan = tensor_plan(shapes).value_or(Plan{});
  return product_microseconds(shapes, choose_tiling(shapes, card), card) <
         tensor_microseconds(shapes, plan, true, true, card);
}

TEST(FourierEstimates, TheDirectSumIsForFewAtomsOrFewK) {
  const auto shapes = [](std::int64_t atoms, int side) {
    return Args{.atoms = atoms, .grid = {side, side, side}, .tolerance = 1e-4};
  };
  EXPECT_TRUE(prefers_direct_sum(shapes(100, 256), kHopper));
  EXPECT_TRUE(prefers_direct_sum(shapes(100'000, 6), kHopper));
  EXPECT_FALSE(prefers_direct_sum(shapes(100'000, 100), kHopper));
  // A card with little double precision turns to the NUFFT sooner.
  EXPECT_FALSE(prefers_direct_sum(shapes(100, 256), {.capability = 89, .multiprocessors = 128}));
}

}  // namespace
}  // namespace fourier
