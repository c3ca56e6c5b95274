// `coalesced` makes two global loads for each multiply-add. Here a block loads a tile of A and one
// of B into shared memory, and uses each element 32 times.
#include "gemm.hpp"

namespace {

constexpr int kTile = 32;

__global__ void shared_tiles(Gemm<float> g) {
  __shared__ float a[kTile][kTile], b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const std::int64_t row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (std::int64_t first = 0; first < g.k; first += kTile) {
    a[y][x] = row < g.m && first + x < g.k ? g.a[row * g.k + first + x] : 0;
    b[y][x] = first + y < g.k && column < g.n ? g.b[(first + y) * g.n + column] : 0;
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += a[y][i] * b[i][x];
    __syncthreads();
  }
  if (row < g.m && column < g.n) g.c[row * g.n + column] = sum;
}

void launch(const Gemm<float>& g, ladder::Stream stream) {
  const dim3 blocks(ladder::blocks_for(g.n, kTile), ladder::blocks_for(g.m, kTile));
  shared_tiles<<<blocks, dim3(kTile, kTile), 0, stream>>>(g);
}

const ladder::AddVariant<Gemm<float>> variant({.name = "shared_tiles",
                                               .parent = "coalesced",
                                               .change = "tiles in shared memory",
                                               .flops = in_fp32},
                                              launch);

}  // namespace
