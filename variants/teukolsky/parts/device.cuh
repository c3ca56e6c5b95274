// What the kernels share.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

using ladder::thread_index;

inline constexpr int kBlock = 256;

/// One thread computes the step for its block, as in `shared_step`. All must call this, once.
template <class T>
__device__ const Step<T>& step_of_block(const Constants<T>& given, const Particle<T>& particle) {
  __shared__ Step<T> step;
  if (threadIdx.x == 0) step = make_step(given, particle);
  __syncthreads();
  return step;
}

}  // namespace teukolsky
