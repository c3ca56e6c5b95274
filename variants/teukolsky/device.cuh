// What the kernels share.
#pragma once

#include "variants/teukolsky/factors.hpp"

namespace teukolsky {

inline constexpr int kBlock = 256;

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// One thread computes the step for its block. Every thread must call this, once.
template <class T>
__device__ const Step<T>& step_of_block(const Constants<T>& given, const Particle<T>& particle) {
  __shared__ Step<T> step;
  if (threadIdx.x == 0) step = make_step(given, particle);
  __syncthreads();
  return step;
}

}  // namespace teukolsky
