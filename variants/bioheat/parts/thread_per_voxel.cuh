// What the steps with a thread per voxel and int labels share.
#pragma once

#include "variants/bioheat/parts/device_run.cuh"

namespace bioheat {

inline constexpr int3 kVoxelBox = {64, 4, 1};
inline constexpr dim3 kVoxelBlock(kVoxelBox.x, kVoxelBox.y);

inline ladder::DeviceBuffer<int> int_labels(const Args& shapes) {
  return device_labels<int>(shapes, Layout::packed(shapes.grid));
}

/// The tissues' properties, by label, in the 64 KiB of constant memory.
struct ConstantMedia {
  static constexpr int kMost = 126;

  float faces[kMost * kMost];
  Response responses[kMost];
  int fixed_labels[kMost];
  int fixed_count;
  int count;
  AxisWeights weights;
};

using VoxelKernel = void (*)(Grid grid, uint2 blocks, const int* labels, const float* heat,
                             const float* now, float* next);

/// The host side of `naive`. `symbol` is the __constant__ variable that `kernel` reads.
Launcher launch_and_wait(const Args& shapes, const ladder::Setup& setup, VoxelKernel kernel,
                         const ConstantMedia& symbol);

}  // namespace bioheat
