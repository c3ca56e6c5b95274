// In `register_tiles`, the threads of a warp collide on shared memory's banks, and load 4 bytes at
// a time. Here each warp has a compact part of the tile, and all loads are 16 bytes wide.
#include "warp_tile.cuh"

namespace {

__global__ void __launch_bounds__(kThreads, 2) warp_tiles(Gemm<float> g) {
  __shared__ Slab slab;
  SlabLoader loader(g);
  ThreadTile tile;
  for (int left = g.k / kDepth; left > 0; --left) {
    loader.fetch_next(g);
    loader.store(slab);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kDepth; ++i) tile.add_product(tile.operands(slab, i));
    __syncthreads();
  }
  tile.write(g);
}

void launch(const Gemm<float>& g, ladder::Stream stream) {
  warp_tiles<<<dim3(g.n / kTile, g.m / kTile), kThreads, 0, stream>>>(g);
}

const ladder::AddVariant<Gemm<float>> variant({.name = "warp_tiles",
                                               .parent = "register_tiles",
                                               .change = "a tile for each warp, and 16-byte loads",
                                               .flops = in_fp32,
                                               .needs = whole_tiles(),
                                               .sources = {"warp_tile.cuh"}},
                                              launch);

}  // namespace
