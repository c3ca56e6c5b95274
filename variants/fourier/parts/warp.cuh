#pragma once

#include "variants/fourier/parts/device.cuh"

namespace fourier {

/// The shuffle shows the compiler that a whole warp agrees, so its loops need no divergence checks.
__device__ inline int warp_index() { return __shfl_sync(kFullWarp, threadIdx.x / kWarpSize, 0); }

}  // namespace fourier
