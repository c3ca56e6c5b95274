// The kernel of `block_reduction` as a function, which `host_loop` and `kernel_loop` put in a loop.
#pragma once

#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {

inline constexpr int kSearchBlock = 128;

/// The whole block searches plane `p` and leaves its best candidate in found[p].
__device__ inline void search_as_block(const Args& args, std::int64_t p, Candidate* found) {
  __shared__ Candidate best[kSearchBlock];
  best[threadIdx.x] = scan(args.plane(p), threadIdx.x, args.plane_size(), kSearchBlock);
  __syncthreads();
  for (int half = kSearchBlock / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) best[threadIdx.x].merge(best[threadIdx.x + half]);
    __syncthreads();
  }
  if (threadIdx.x == 0) found[p] = best[0];
}

}  // namespace peak
