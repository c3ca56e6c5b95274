// Sums that every thread gets back.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <ladder/cuda.cuh>

__device__ inline float warp_sum(float value) {
  namespace cg = cooperative_groups;
  return cg::reduce(cg::tiled_partition<ladder::kWarpSize>(cg::this_thread_block()), value,
                    cg::plus<float>());
}

/// `by_warp` is shared memory of this call's own. The block is whole warps.
__device__ inline float block_sum(float value, float (&by_warp)[ladder::kWarpSize]) {
  const unsigned lane = threadIdx.x % ladder::kWarpSize;
  value = warp_sum(value);
  if (lane == 0) by_warp[threadIdx.x / ladder::kWarpSize] = value;
  __syncthreads();
  return warp_sum(lane < blockDim.x / ladder::kWarpSize ? by_warp[lane] : 0);
}
