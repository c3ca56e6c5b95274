// Covers a volume with boxes, numbered along one axis, since only a grid's x is long enough.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

using ladder::resident_blocks;
using ladder::thread_index;

/// For kernels that number their threads along one line.
inline constexpr int kFlatBlock = 256;
/// Enough to fill a card, yet few enough that their atomics on `hottest` cost nothing.
inline constexpr unsigned kMostReportingBlocks = 1024;

__device__ inline int3 position_of(std::int64_t index, const Grid& grid) {
  const std::int64_t row = index / grid.pitch;
  return make_int3(index % grid.pitch, row % grid.ny, row / grid.ny);
}

struct Tiling {
  Tiling(const Grid& grid, int3 box)
      : box(box),
        along_x(ladder::blocks_for(grid.nx, box.x)),
        along_y(ladder::blocks_for(grid.ny, box.y)),
        count(ladder::blocks_for(std::int64_t{along_x} * along_y * ladder::ceil_div(grid.nz, box.z),
                                 1)) {}

  /// The first voxel of a box.
  __device__ int3 corner(unsigned index) const {
    const unsigned row = index / along_x;
    return make_int3(index % along_x * box.x, row % along_y * box.y, row / along_y * box.z);
  }

  /// The first voxel of this thread in a box, where each has `width` voxels along x.
  __device__ int3 voxel(unsigned index, int width = 1) const {
    const int3 first = corner(index);
    return make_int3(first.x + threadIdx.x * width, first.y + threadIdx.y, first.z);
  }

  int3 box;
  unsigned along_x;
  unsigned along_y;
  unsigned count;
};

/// Launches blocks that all run at once, and so may wait for one another.
template <class... Arguments>
void launch_cooperative(void (*kernel)(Arguments...), unsigned blocks, dim3 block,
                        std::size_t shared_bytes, Stream stream, Arguments... arguments) {
  void* pointers[] = {&arguments...};
  // Older toolkits have no overload for a typed kernel.
  ladder::check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), blocks, block,
                                            pointers, shared_bytes, stream));
}

}  // namespace bioheat
