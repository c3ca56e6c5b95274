// What scattering and gathering share. Both sum the sorted atoms' windows into the fine grid.
#pragma once

#include "variants/fourier/parts/nufft/sort.cuh"
#include "variants/fourier/parts/nufft/tile_sum.cuh"

namespace fourier {

inline constexpr int kSpreadWarps = 4;
inline constexpr int kSpreadBlock = kSpreadWarps * kWarpSize;

inline std::int64_t resident_spread_blocks(const Plan& plan, const ladder::Card& card) {
  return card.multiprocessors *
         with_terms(plan, []<class Terms>(Terms) { return Terms::kBlocksPerMultiprocessor; });
}

/// The fine grid holds its true values times this, over the heaviest weight.
inline constexpr double kSpreadGain = double{kHeadroom} * kHeadroom * kHeadroom * kHeadroom;

struct Spreading {
  Sorted sorted;
  Triple<FloatWindow> windows;
  FineGrid grid;

  __device__ float4* cell_pair(int x, int y, int z) const {
    return reinterpret_cast<float4*>(grid.cells + grid.offset(x, y) + z * grid.plane_size());
  }
};

/// One vector atomic, where the card and the toolkit have it.
__device__ inline void atomic_add(float4* to, float4 value) {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
  atomicAdd(to, value);
#else
  atomicAdd(&to->x, value.x);
  atomicAdd(&to->y, value.y);
  atomicAdd(&to->z, value.z);
  atomicAdd(&to->w, value.w);
#endif
}

}  // namespace fourier
