// What can be tested of the variants without a GPU: how they cut up the output, and the CPU's exp.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "ladder/random.hpp"
#include "variants/teukolsky/parts/strips.hpp"
#include "variants/teukolsky/parts/tiles.hpp"
#include "variants/teukolsky/parts/vector_exp.hpp"

namespace teukolsky {
namespace {

/// Rows that are shorter than a block, as long and longer, with steps and angles left over.
std::vector<Args> awkward_shapes() {
  std::vector<Args> shapes;
  for (const int steps : {1, 19, 41}) {
    for (const int nth : {1, 8, 13}) {
      for (const int nr : {1, 10, 255, 256, 513}) {
        shapes.push_back({.constants = {.wr = 1}, .steps = steps, .nth = nth, .nr = nr});
      }
    }
  }
  return shapes;
}

/// Counts how often each point of the output is written.
class Writes {
 public:
  explicit Writes(const Args& args) : args_(args), counts_(args.steps * args.points_per_step()) {}

  void add(std::int64_t radius, std::int64_t first_angle, std::int64_t angles,
           std::int64_t first_step, std::int64_t steps) {
    for (std::int64_t s = first_step; s < first_step + steps; ++s) {
      for (std::int64_t j = first_angle; j < first_angle + angles; ++j) {
        ++counts_.at((s * args_.nth + j) * args_.nr + radius);
      }
    }
  }

  void expect_one_each() const { EXPECT_EQ(counts_, std::vector<int>(counts_.size(), 1)); }

 private:
  Args args_;
  std::vector<int> counts_;
};

template <int kAngles>
void expect_tiles_cover(const Args& args, int steps_per_tile) {
  const Tiling<kAngles> tiling(args, steps_per_tile);
  Writes writes(args);
  for (unsigned block = 0; block < tiling.count; ++block) {
    for (int thread = 0; thread < kTileRadii; ++thread) {
      const Tile<kAngles> tile(args, tiling, block, thread);
      if (tile.radius >= args.nr) break;
      writes.add(tile.radius, tile.first_angle, tile.angles, tile.first_step, tile.steps);
    }
  }
  writes.expect_one_each();
}

TEST(TeukolskyTiles, CoverEveryPointOnce) {
  for (const Args& args : awkward_shapes()) {
    expect_tiles_cover<8>(args, 1);
    for (const int steps : {3, 4, 16}) expect_tiles_cover<4>(args, steps);
  }
}

void expect_strips_cover(const Args& args, const Strips& strips) {
  Writes writes(args);
  for (std::int64_t strip = 0; strip < strips.count; ++strip) {
    const std::int64_t j = strips.first_angle(strip), s = strips.first_step(strip);
    for (std::int64_t radius = 0; radius < args.nr; ++radius) {
      writes.add(radius, j, std::min<std::int64_t>(kStripAngles, args.nth - j), s,
                 std::min<std::int64_t>(strips.steps, args.steps - s));
    }
  }
  writes.expect_one_each();
}

TEST(TeukolskyStrips, CoverEveryPointOnceAndFitSharedMemory) {
  for (const Args& args : awkward_shapes()) {
    for (const int most_steps : {1, 4, kMaxStripSteps}) {
      const Strips strips(args, most_steps);
      expect_strips_cover(args, strips);
      EXPECT_LE(strips.steps, most_steps);
      EXPECT_LE(strips.width, kFlatBlock);
      EXPECT_LE(strips.per_block, Strips::kMostPerBlock);
      for (std::int64_t start = 0; start < strips.count * args.nr; start += strips.width) {
        EXPECT_LT((start + strips.width - 1) / args.nr - start / args.nr, strips.per_block);
      }
    }
  }
}

TEST(TeukolskyVectorExp, IsGoodToRounding) {
  ladder::Random random(1);
  for (int i = 0; i < 10'000; ++i) {
    const double x = random.uniform(-700, 700);
    ASSERT_NEAR(VectorExp{}(x) / std::exp(x), 1, 1e-15) << x;
  }
}

}  // namespace
}  // namespace teukolsky
