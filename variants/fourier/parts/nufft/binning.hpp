// The NUFFTs in double sort atoms into cubes of fine cells, by the first cell of their window.
#pragma once

#include "variants/fourier/parts/nufft/window.hpp"

namespace fourier {

struct Binning {
  Plan plan;
  /// Of a bin, in cells.
  int side;
  Index bins;

  /// The largest bins whose atoms' windows all lie within a cube of `tile_side` cells.
  static Binning within_tiles(const Plan& plan, int tile_side) {
    Binning binning{.plan = plan, .side = tile_side - plan.width() + 1};
    for (int axis = 0; axis < kAxes; ++axis) {
      binning.bins[axis] = static_cast<int>(ladder::ceil_div(plan.fine[axis], binning.side));
    }
    return binning;
  }

  LADDER_HOST_DEVICE std::int64_t bin_of(const Phases& phases) const {
    Index bin{};
    for (int axis = 0; axis < kAxes; ++axis) {
      bin[axis] = wrap(plan.span(phases, axis).first, plan.fine[axis]) / side;
    }
    return flatten(bin, bins);
  }

  /// The first cell of `span`, counted from its bin's corner.
  LADDER_HOST_DEVICE int cell_in_bin(const Span& span, int axis) const {
    return wrap(span.first, plan.fine[axis]) % side;
  }

  LADDER_HOST_DEVICE Index corner(std::int64_t bin) const {
    const Index at = unflatten(bin, bins);
    return {at[0] * side, at[1] * side, at[2] * side};
  }
};

}  // namespace fourier
