// The reduction of `host_loop` and `kernel_loop`.
#pragma once

#include "variants/fourier/parts/device.cuh"

namespace fourier {

/// Adds every thread's `value` to `*total`, by a tree in shared memory. The whole block calls this.
__device__ inline void add_over_block(Complex<double> value, Complex<double>* total) {
  __shared__ Complex<double> partial[kBlock];
  partial[threadIdx.x] = value;
  for (int half = kBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *total += partial[0];
  __syncthreads();  // The next k may reuse `partial`.
}

}  // namespace fourier
