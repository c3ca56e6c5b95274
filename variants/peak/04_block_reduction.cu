// `coalesced` sends 32 candidates a plane through global memory. Here a block takes a plane and
// reduces its threads' candidates to one in shared memory. Watch: DRAM bytes against the minimum.
#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_by_block(Args args, Candidate* found) {
  __shared__ Candidate best[kBlock];
  const std::int64_t p = blockIdx.x;
  if (p >= args.count) return;
  best[threadIdx.x] = scan(args.plane(p), threadIdx.x, args.plane_size(), kBlock);
  __syncthreads();
  // Sequential addressing keeps the active threads together, in whole warps.
  for (int half = kBlock / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) best[threadIdx.x].merge(best[threadIdx.x + half]);
    __syncthreads();
  }
  if (threadIdx.x == 0) found[p] = best[0];
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, [](const Args& args, Candidate* found, Stream stream) {
    search_by_block<<<ladder::blocks_for(args.count, 1), kBlock, 0, stream>>>(args, found);
  });
}

const AddVariant variant({.name = "block_reduction",
                          .parent = "coalesced",
                          .change = "a block per plane reduces in shared memory",
                          .techniques = {"on_chip", "reduction"},
                          .sources = {"02_naive.cu", "parts/fit_kernel.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
