// Stage 2 of the tensor-core NUFFT: the sorted atoms' windows are summed into the fine grid.
#pragma once

#include "variants/fourier/parts/nufft/sort.cuh"
#include "variants/fourier/parts/nufft/tile_sum.cuh"
#include "variants/fourier/parts/warp.cuh"

namespace fourier {

inline constexpr int kSpreadWarps = 4;
inline constexpr int kSpreadBlock = kSpreadWarps * kWarpSize;
/// As many as leave a tile's sums room in registers.
inline constexpr int kSpreadBlocksPerMultiprocessor = 4;

/// The fine grid holds its true values times this, over the heaviest weight.
inline constexpr double kSpreadGain = double{kHeadroom} * kHeadroom * kHeadroom * kHeadroom;

struct Spreading {
  Sorted sorted;
  Triple<FastWindow> windows;
  FineGrid grid;
  /// The bins along x that one warp gathers.
  int stretch;

  __device__ float4* cell_pair(int x, int y, int z) const {
    return reinterpret_cast<float4*>(grid.cells + grid.offset(x, y) + z * grid.plane_size());
  }
};

__device__ inline void atomic_add(float4* to, float4 value) {
#if __CUDA_ARCH__ >= 900
  atomicAdd(to, value);
#else
  atomicAdd(&to->x, value.x);
  atomicAdd(&to->y, value.y);
  atomicAdd(&to->z, value.z);
  atomicAdd(&to->w, value.w);
#endif
}

/// Zeroes the cells where two stretches meet. It does not depend on the sort.
void clear_seams(const Spreading& spreading, Stream stream);

/// Fills the grid from the bins that are not crowded.
void gather_tiles(const Spreading& spreading, Chain chain);

/// Adds the crowded bins.
void scatter_pieces(const Spreading& spreading, unsigned blocks, Chain chain);

}  // namespace fourier
