// `warp_tiles` waits for each slab, and then for each set of operands. Here the next of both is on
// its way while the present one is multiplied, which also saves one of the two barriers.
#include "warp_tile.cuh"

namespace {

__global__ void __launch_bounds__(kThreads, 2) double_buffer(Gemm<float> g) {
  __shared__ Slab slabs[2];
  SlabLoader loader(g);
  ThreadTile tile;
  loader.fetch_next(g);
  loader.store(slabs[0]);
  __syncthreads();
  Operands next = tile.operands(slabs[0], 0);
  for (int left = g.k / kDepth, now = 0; left > 0; --left) {
    if (left > 1) loader.fetch_next(g);
#pragma unroll
    for (int i = 1; i <= kDepth; ++i) {
      const Operands present = next;
      if (i == kDepth) {
        now ^= 1;
        loader.store(slabs[now]);
        __syncthreads();
      }
      next = tile.operands(slabs[now], i % kDepth);
      tile.add_product(present);
    }
  }
  tile.write(g);
}

void launch(const Gemm<float>& g, ladder::Stream stream) {
  double_buffer<<<dim3(g.n / kTile, g.m / kTile), kThreads, 0, stream>>>(g);
}

const ladder::AddVariant<Gemm<float>> variant({.name = "double_buffer",
                                               .parent = "warp_tiles",
                                               .change = "loads overlap the arithmetic",
                                               .flops = in_fp32,
                                               .needs = whole_tiles(),
                                               .sources = {"warp_tile.cuh"}},
                                              launch);

}  // namespace
