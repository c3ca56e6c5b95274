// Small helpers of the GPU variants.
#pragma once

#include "ladder/cuda.cuh"
#include "variants/overlap_add/overlap_add.hpp"

namespace overlap_add {

using ladder::blocks_for;
using ladder::check;
using ladder::DeviceBuffer;
using ladder::kWarpSize;

inline constexpr int kBlock = 256;

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// For the variants that add into x.
inline void clear_output(const Args& args, Stream stream) {
  check(cudaMemsetAsync(args.x, 0, args.C * args.length * sizeof(Complex), stream));
}

/// Adds up `value` over the lanes of a warp that are a multiple of kApart apart.
template <int kApart>
__device__ Complex sum_lanes(Complex value) {
  for (int distance = kApart; distance < kWarpSize; distance *= 2) {
    value += {__shfl_xor_sync(ladder::kFullWarp, value.re, distance),
              __shfl_xor_sync(ladder::kFullWarp, value.im, distance)};
  }
  return value;
}

}  // namespace overlap_add
