// The separable form: tables of what depends on the step alone or the field point alone, and tiles
// of steps, angles and radii that combine them. A function here is one thread's part of a kernel.
#pragma once

#include "variants/teukolsky/parts/factors.hpp"

namespace teukolsky {

struct Tables {
  /// Over the whole grid, from prepare time.
  const Value* radial;
  Step<double>* steps;
  /// F, [nth, nr].
  Value* field;
};

/// The steps come first, since they take longest.
LADDER_HOST_DEVICE inline void fill_table_entry(const Args& args, const Tables& tables,
                                                std::int64_t entry) {
  const std::int64_t point = entry - args.steps;
  if (point < 0) {
    tables.steps[entry] = make_step(args.constants, args.orbit[entry]);
  } else if (point < args.points_per_step()) {
    const std::int64_t i = args.first_radius() + point % args.nr;
    const double ac = args.constants.a * std::cos(args.th[point / args.nr]);
    tables.field[point] = field_factor(args.constants, tables.radial[i], args.r[i], ac);
  }
}

/// A tile's block has a thread for each radius.
inline constexpr int kTileRadii = 256;
inline constexpr int kMaxTileSteps = 16;

/// Tiles are numbered in the order of the output, so that blocks which run together write
/// neighbouring memory.
template <int kAngles>
struct Tiling {
  static_assert(kMaxTileSteps * kAngles <= kTileRadii, "a thread stages at most one row");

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

/// What a block keeps in shared memory.
template <int kAngles>
struct StagedRows {
  RowTerms<double> terms[kMaxTileSteps][kAngles];
  double rp[kMaxTileSteps];
};

/// One thread of one tile. A barrier belongs between stage() and write().
template <int kAngles>
class TileThread {
 public:
  LADDER_HOST_DEVICE TileThread(const Args& args, const Tiling<kAngles>& tiling, unsigned tile,
                                int thread)
      : thread_(thread), over_wr_(tiling.over_wr) {
    // A grid has under 2^31 blocks, and 32-bit division is far cheaper.
    const auto across = static_cast<unsigned>(tiling.across);
    const auto down = static_cast<unsigned>(tiling.down);
    radius_ = std::int64_t{tile % across} * kTileRadii + thread;
    first_angle_ = std::int64_t{tile / across % down} * kAngles;
    first_step_ = std::int64_t{tile / across / down} * tiling.steps;
    angles_ = at_most(kAngles, args.nth - first_angle_);
    steps_ = at_most(tiling.steps, args.steps - first_step_);
  }

  LADDER_HOST_DEVICE void stage(const Args& args, const Tables& tables,
                                StagedRows<kAngles>& staged) const {
    const int s = thread_ / kAngles, j = thread_ % kAngles;
    if (s >= steps_ || j >= angles_) return;
    const Step<double>& step = tables.steps[first_step_ + s];
    staged.terms[s][j] = row_terms(args.constants, step, args.th[first_angle_ + j]);
    if (j == 0) staged.rp[s] = step.rp;
  }

  /// The loops over angles have a constant length, so they unroll and F stays in registers.
  LADDER_HOST_DEVICE void write(const Args& args, const Tables& tables,
                                const StagedRows<kAngles>& staged) const {
    if (radius_ >= args.nr) return;
    const double r = args.r[args.first_radius() + radius_];
    const Value* column = tables.field + first_angle_ * args.nr + radius_;
    Value field[kAngles];
    for (int j = 0; j < kAngles; ++j) field[j] = column[j < angles_ ? j * args.nr : 0];

    Value* out = args.row(first_step_, first_angle_) + radius_;
    for (int s = 0; s < steps_; ++s, out += args.points_per_step()) {
      const Gaussian<double> g = gaussian(r - staged.rp[s], over_wr_);
      for (int j = 0; j < kAngles; ++j) {
        if (j < angles_) out[j * args.nr] = field[j] * staged.terms[s][j].sum(g);
      }
    }
  }

 private:
  LADDER_HOST_DEVICE static int at_most(int limit, std::int64_t left) {
    return left < limit ? static_cast<int>(left) : limit;
  }

  int thread_;
  double over_wr_;
  std::int64_t radius_, first_angle_, first_step_;
  int angles_, steps_;
};

}  // namespace teukolsky
