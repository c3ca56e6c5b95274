// C = A B for square matrices, with its sizes in macros, so that any tuner can compile it.
// A block makes BM by BN of C from slabs that are BK deep, and a thread keeps TM by TN sums.
#pragma once

#ifndef UNROLL
#define UNROLL 4
#endif
#ifndef PAD
#define PAD 4
#endif

constexpr int kAcross = BN / TN, kThreads = kAcross * (BM / TM), kUnroll = UNROLL;

extern "C" __global__ void __launch_bounds__(kThreads)
    sgemm(float* __restrict__ c, const float* __restrict__ a, const float* __restrict__ b, int n) {
  __shared__ float a_slab[BK][BM + PAD], b_slab[BK][BN];
  const int across = threadIdx.x, down = threadIdx.y, thread = down * kAcross + across;
  const int top = blockIdx.y * BM, left = blockIdx.x * BN;
  float sums[TM][TN] = {};
  for (int first = 0; first < n; first += BK) {
    for (int i = thread; i < BM * BK; i += kThreads)
      a_slab[i % BK][i / BK] = a[(top + i / BK) * n + first + i % BK];
    for (int i = thread; i < BK * BN; i += kThreads)
      b_slab[i / BN][i % BN] = b[(first + i / BN) * n + left + i % BN];
    __syncthreads();
#pragma unroll kUnroll
    for (int k = 0; k < BK; ++k) {
#pragma unroll
      for (int y = 0; y < TM; ++y) {
#pragma unroll
        for (int x = 0; x < TN; ++x)
          sums[y][x] += a_slab[k][down * TM + y] * b_slab[k][across + x * kAcross];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int y = 0; y < TM; ++y) {
#pragma unroll
    for (int x = 0; x < TN; ++x)
      c[(top + down * TM + y) * n + left + across + x * kAcross] = sums[y][x];
  }
}
