#pragma once

#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {

/// A whole block shares out the slice's atoms for one k, and reduces their terms in shared memory.
__device__ inline void add_as_block(const Args& args, const Slice& slice, std::int64_t flat) {
  __shared__ Complex<double> partial[kBlock];
  const Index k = unflatten(flat, args.grid);
  Complex<double> total{};
  for (std::int64_t atom = slice.first + threadIdx.x; atom < slice.end; atom += kBlock) {
    total += args.term<float>(atom, k).as<double>();
  }
  partial[threadIdx.x] = total;
  for (int half = kBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) slice.totals[flat] += partial[0];
  __syncthreads();  // The next k may reuse `partial`.
}

}  // namespace fourier
