// The forum's thread per voxel and int labels, for the first steps of the ladder.
#pragma once

#include "variants/bioheat/parts/device_run.cuh"

namespace bioheat {

inline constexpr int3 kVoxelBox = {64, 4, 1};
inline constexpr dim3 kVoxelBlock(kVoxelBox.x, kVoxelBox.y);

inline ladder::DeviceBuffer<int> int_labels(const Args& shapes) {
  return device_labels<int>(shapes, Layout::packed(shapes.grid));
}

/// Without `store`, each voxel's result is computed in the source and then dropped.
Launcher as_asked(const Args& shapes, const ladder::Setup& setup, bool store);

}  // namespace bioheat
