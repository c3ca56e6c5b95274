// A thread for each element of C.
#include "gemm.hpp"

template <class T>
__global__ void naive(Gemm<T> g) {
  const std::int64_t row = blockIdx.x * 32 + threadIdx.x;
  const std::int64_t column = blockIdx.y * 8 + threadIdx.y;
  if (row >= g.m || column >= g.n) return;
  float sum = 0;
  for (int i = 0; i < g.k; ++i) sum += float(g.a[row * g.k + i]) * float(g.b[i * g.n + column]);
  g.c[row * g.n + column] = T(sum);
}

template <class T>
static void launch(const Gemm<T>& g, ladder::Stream stream) {
  const dim3 blocks(ladder::blocks_for(g.m, 32), ladder::blocks_for(g.n, 8));
  naive<<<blocks, dim3(32, 8), 0, stream>>>(g);
}

const ladder::ForTypes<float, bfloat16> variants([]<class T>(T) {
  ladder::AddVariant<Gemm<T>>(
      ladder::VariantInfo{.name = "naive", .change = "a thread for each element", .flops = in_fp32},
      launch<T>);
});
