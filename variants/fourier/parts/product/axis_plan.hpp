// The plan of `one_axis`: which axis takes the NUFFT, and how the planes across it are tiled.
#pragma once

#include <optional>

#include "variants/fourier/parts/nufft/window.hpp"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

struct AxisPlan {
  int axis;
  /// The NUFFT, with that axis as its x and no others.
  Plan line;
  /// The grid, one k thick along that axis.
  Index plane;
  /// Its patches have kMostRepeats strips, and as many blocks or half as many.
  Tiling tiling;
};

/// The quickest plan that meets the tolerance wherever the atoms are. None if there are so many
/// that the rounding of an FFT in float32 could show.
std::optional<AxisPlan> axis_plan(const Args& shapes, const ladder::Card& card);

}  // namespace fourier
