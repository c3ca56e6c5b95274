#pragma once

#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/scatter.hpp"

namespace overlap_add {

/// Runs all the passes. The barrier orders them within a block only, so with a second block the
/// additions race.
__device__ inline void loop_over_passes(const Args& args) {
  for_each_pass(args, [&](Pass pass) {
    add_taps(args, pass, thread_index(), gridDim.x * blockDim.x);
    __syncthreads();
  });
}

}  // namespace overlap_add
