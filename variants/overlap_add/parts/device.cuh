// Small helpers of the GPU variants.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

using ladder::blocks_for;
using ladder::check;
using ladder::DeviceBuffer;
using ladder::kWarpSize;
using ladder::thread_index;

inline constexpr int kBlock = 256;

/// Which of the indices from `start` on lie in [low, high), by one 32-bit comparison each.
struct Window {
  int first;
  unsigned count;

  __device__ Window(std::int64_t start, std::int64_t low, std::int64_t high)
      : first(within(low - start)), count(max(0, within(high - start) - first)) {}

  static __device__ int within(std::int64_t i) {
    return static_cast<int>(min(max(i, std::int64_t{0}), std::int64_t{kMaxCount}));
  }
  __device__ bool has(int i) const { return static_cast<unsigned>(i - first) < count; }
};

/// For the variants that add into x.
inline void clear_output(const Args& args, Stream stream) {
  check(cudaMemsetAsync(args.x, 0, args.C * args.length * sizeof(Complex), stream));
}

}  // namespace overlap_add
