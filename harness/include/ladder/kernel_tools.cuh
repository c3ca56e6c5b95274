// Small things that many kernels and launchers need.
#pragma once

#include "ladder/cuda.cuh"
#include "ladder/variant.hpp"

namespace ladder {

/// This thread's number in a one-dimensional grid.
__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Lets `kernel` be launched with more than the default 48 KiB of dynamic shared memory. The limit
/// is shared by all plans, so `bytes` must not depend on the shape.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, std::size_t bytes) {
  require_shared_bytes(bytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

/// The blocks of `kernel` that the card can hold at once.
template <class Kernel>
unsigned resident_blocks(Kernel* kernel, dim3 block, const Card& card) {
  int each = 0;
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block.x * block.y * block.z, 0));
  return each * card.multiprocessors;
}

}  // namespace ladder
