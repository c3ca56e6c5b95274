// `shared_tiles` makes two shared loads for each multiply-add. Here a thread keeps 8 by 8 sums in
// registers, so that 16 loads serve 64 multiply-adds. From here on the sizes must fill whole tiles.
#include "gemm.hpp"

namespace {

constexpr int kTile = 128, kDepth = 8, kOwn = 8, kThreads = 256;

__global__ void __launch_bounds__(kThreads) register_tiles(Gemm<float> g) {
  __shared__ float a[kTile][kDepth], b[kDepth][kTile];
  const std::int64_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int row = threadIdx.x / 16 * kOwn, column = threadIdx.x % 16 * kOwn;
  float sums[kOwn][kOwn] = {};
  for (std::int64_t first = 0; first < g.k; first += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth; i += kThreads) {
      a[i / kDepth][i % kDepth] = g.a[(top + i / kDepth) * g.k + first + i % kDepth];
      b[i / kTile][i % kTile] = g.b[(first + i / kTile) * g.n + left + i % kTile];
    }
    __syncthreads();
    for (int i = 0; i < kDepth; ++i) {
      for (int y = 0; y < kOwn; ++y) {
        for (int x = 0; x < kOwn; ++x) sums[y][x] += a[row + y][i] * b[i][column + x];
      }
    }
    __syncthreads();
  }
  for (int y = 0; y < kOwn; ++y) {
    for (int x = 0; x < kOwn; ++x) g.c[(top + row + y) * g.n + left + column + x] = sums[y][x];
  }
}

void launch(const Gemm<float>& g, ladder::Stream stream) {
  register_tiles<<<dim3(g.n / kTile, g.m / kTile), kThreads, 0, stream>>>(g);
}

const ladder::AddVariant<Gemm<float>> variant(
    {.name = "register_tiles",
     .parent = "shared_tiles",
     .change = "8 by 8 sums in each thread",
     .flops = in_fp32,
     .needs = {{"m", kTile}, {"n", kTile}, {"k", kDepth}}},
    launch);

}  // namespace
