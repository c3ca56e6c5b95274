// A small matrix product in double precision, on the tensor cores of cards that have them for it.
#pragma once

#include "variants/fourier/parts/device.cuh"

namespace fourier {

/// The atoms that one product sums over.
inline constexpr int kMmaDepth = 4;

/// A warp is eight quads of four lanes.
__device__ inline int quad_index() { return threadIdx.x % kWarpSize / kMmaDepth; }
__device__ inline int quad_lane() { return threadIdx.x % kMmaDepth; }

/// A warp adds the product of a 16 x 4 matrix A and a 4 x 8 matrix B to `sum`. Lane t of quad q
/// gives A[q][t] as `upper`, A[q + 8][t] as `lower` and B[t][q] as `b`. It holds the columns 2t and
/// 2t + 1 of the sum's row q, and then of its row q + 8.
__device__ inline void multiply_add(double upper, double lower, double b, double (&sum)[4]) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(sum[0]), "+d"(sum[1]), "+d"(sum[2]), "+d"(sum[3])
      : "d"(upper), "d"(lower), "d"(b));
#elif __CUDA_ARCH__ >= 800
  for (int half = 0; half < 2; ++half) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(sum[2 * half]), "+d"(sum[2 * half + 1])
                 : "d"(half == 0 ? upper : lower), "d"(b));
  }
#else
  for (int t = 0; t < kMmaDepth; ++t) {
    for (int i = 0; i < 4; ++i) {
      sum[i] += __shfl_sync(kFullWarp, i < 2 ? upper : lower, t, kMmaDepth) *
                __shfl_sync(kFullWarp, b, (2 * quad_lane() + i % 2) * kMmaDepth + t);
    }
  }
#endif
}

}  // namespace fourier
