// Small things that the GPU variants share.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/fourier/fourier.hpp"

namespace fourier {

using ladder::blocks_for;
using ladder::check;
using ladder::DeviceBuffer;
using ladder::kFullWarp;
using ladder::kWarpSize;
using ladder::thread_index;

inline constexpr int kBlock = 256;

template <class T>
void clear(const DeviceBuffer<T>& buffer, Stream stream) {
  check(cudaMemsetAsync(buffer.data(), 0, buffer.bytes(), stream));
}

/// The shuffle shows the compiler that a whole warp agrees, so its loops need no divergence checks.
__device__ inline int warp_index() { return __shfl_sync(kFullWarp, threadIdx.x / kWarpSize, 0); }

}  // namespace fourier
