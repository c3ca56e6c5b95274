// The march along z of `register_tile`, for the later steps, which also need the highest value.
#pragma once

#include "variants/bioheat/parts/quads.cuh"

namespace bioheat {

/// Tall columns reload fewer planes, but there must be blocks enough to keep the card full.
inline Tiling column_tiling(const Grid& grid, const ladder::Card& card) {
  constexpr int kBlocksPerMultiprocessor = 32, kTallest = 16;
  const unsigned flat = Tiling(grid, quad_box(1)).count;
  const int planes = flat / (kBlocksPerMultiprocessor * card.multiprocessors);
  return {grid, quad_box(std::clamp(planes, 1, kTallest))};
}

/// Updates this thread's part of a box, and returns the highest that advance_quad does.
__device__ inline float advance_column(const Step& step, const Body& body, const Tiling& tiling,
                                       unsigned box) {
  int3 at = tiling.voxel(box, kQuad);
  float hottest = -INFINITY;
  if (!step.grid.contains(at.x, at.y, at.z)) return hottest;
  const auto beside = [&](int dx, int dy) {
    return load_voxels(step, body, at.x + dx, at.y + dy, at.z);
  };
  Voxels below = load_voxels(step, body, at.x, at.y, at.z - 1), centre = beside(0, 0);
  for (const int end = min(at.z + tiling.box.z, step.grid.nz); at.z < end; ++at.z) {
    const Voxels above = load_voxels(step, body, at.x, at.y, at.z + 1);
    hottest = fmaxf(hottest, advance_quad(step, body, at, below, centre, above, beside));
    below = centre;
    centre = above;
  }
  return hottest;
}

/// Launches one step that also raises `hottest`.
void step_and_report(const Step& step, const Body& body, const Tiling& tiling, Stream stream);

}  // namespace bioheat
