// In `naive`, the threads of a warp read 32 different rows of A. Here they share one row of A, and
// read neighbouring elements of B, which the card fetches together.
#include "gemm.hpp"

template <class T>
__global__ void coalesced(Gemm<T> g) {
  const std::int64_t row = blockIdx.y * 8 + threadIdx.y;
  const std::int64_t column = blockIdx.x * 32 + threadIdx.x;
  if (row >= g.m || column >= g.n) return;
  float sum = 0;
  for (int i = 0; i < g.k; ++i) sum += float(g.a[row * g.k + i]) * float(g.b[i * g.n + column]);
  g.c[row * g.n + column] = T(sum);
}

template <class T>
static void launch(const Gemm<T>& g, ladder::Stream stream) {
  const dim3 blocks(ladder::blocks_for(g.n, 32), ladder::blocks_for(g.m, 8));
  coalesced<<<blocks, dim3(32, 8), 0, stream>>>(g);
}

const ladder::ForTypes<float, bfloat16> variants([]<class T>(T) {
  ladder::AddVariant<Gemm<T>>(ladder::VariantInfo{.name = "coalesced",
                                                  .parent = "naive",
                                                  .change = "a warp goes along a row",
                                                  .flops = in_fp32},
                              launch<T>);
});
