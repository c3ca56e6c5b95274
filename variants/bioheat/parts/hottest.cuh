// The maximum over all threads: a reduction within each warp, and then one atomic.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "variants/bioheat/parts/step.cuh"

namespace bioheat {

__device__ inline float highest_in_warp(float value) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<ladder::kWarpSize>(cg::this_thread_block());
  // Unlike cg::greater, fmaxf ignores NaN.
  return cg::reduce(warp, value, [](float a, float b) { return fmaxf(a, b); });
}

/// Raises `step.hottest` to the highest of a whole warp's temperatures.
__device__ inline void report_hottest(const Step& step, float value) {
  value = highest_in_warp(value);
  if ((threadIdx.x + blockDim.x * threadIdx.y) % ladder::kWarpSize != 0 || value == -INFINITY)
    return;
  // Positive floats are ordered like ints, and negative ones the reverse of unsigned ints.
  const int bits = __float_as_int(value);
  if (bits >= 0) {
    atomicMax(reinterpret_cast<int*>(step.hottest), bits);
  } else {
    atomicMin(reinterpret_cast<unsigned*>(step.hottest), static_cast<unsigned>(bits));
  }
}

}  // namespace bioheat
