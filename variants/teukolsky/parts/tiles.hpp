// The tables of 12_separable.cu, and how it and `register_tile` cut the output into tiles.
#pragma once

#include <functional>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

struct Tables {
  /// Over the whole grid, from prepare time.
  const Value* radial;
  Step<double>* steps;
  /// F, [nth, nr].
  Value* field;
};

using LaunchTiles = std::function<void(const Args&, const Tables&, Stream)>;

/// Each launch fills the tables, and then calls `launch_tiles`.
Launcher with_tables(const Args& shapes, LaunchTiles launch_tiles);

/// A tile's block has a thread for each radius.
inline constexpr int kTileRadii = 256;

/// Tiles are numbered in the order of the output, so that blocks which run together write
/// neighbouring memory.
template <int kAngles>
struct Tiling {
  int steps;
  std::int64_t across;
  std::int64_t down;
  std::int64_t count;
  double over_wr;

  Tiling(const Args& shapes, int steps_per_tile)
      : steps(steps_per_tile),
        across(ladder::ceil_div(shapes.nr, kTileRadii)),
        down(ladder::ceil_div(shapes.nth, kAngles)),
        count(ladder::ceil_div(shapes.steps, steps) * down * across),
        over_wr(1 / shapes.constants.wr) {}
};

/// A block's part of the output, and one thread's radius in it.
template <int kAngles>
struct Tile {
  std::int64_t radius, first_angle, first_step;
  /// The last tile along an axis has fewer than the others.
  int angles, steps;

  LADDER_HOST_DEVICE Tile(const Args& args, const Tiling<kAngles>& tiling, unsigned block,
                          int thread) {
    // A grid has under 2^31 blocks, and 32-bit division is far cheaper.
    const auto across = static_cast<unsigned>(tiling.across);
    const auto down = static_cast<unsigned>(tiling.down);
    radius = std::int64_t{block % across} * kTileRadii + thread;
    first_angle = std::int64_t{block / across % down} * kAngles;
    first_step = std::int64_t{block / across / down} * tiling.steps;
    angles = at_most(kAngles, args.nth - first_angle);
    steps = at_most(tiling.steps, args.steps - first_step);
  }

  /// Reads F at this thread's radius, for each angle. Those past the last repeat the first.
  LADDER_HOST_DEVICE void load_field(const Args& args, const Tables& tables,
                                     Value (&field)[kAngles]) const {
    const Value* column = tables.field + first_angle * args.nr + radius;
    for (int j = 0; j < kAngles; ++j) field[j] = column[j < angles ? j * args.nr : 0];
  }

 private:
  LADDER_HOST_DEVICE static int at_most(int limit, std::int64_t left) {
    return left < limit ? static_cast<int>(left) : limit;
  }
};

}  // namespace teukolsky
