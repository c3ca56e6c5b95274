// `block_reduction` waits at eight barriers for each plane. Here a warp takes a plane and reduces
// through shuffles, with no shared memory and no barrier. Watch: instructions and the top stall.
#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_by_warp(Args args, Candidate* found) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  Candidate best = scan(args.plane(p), lane, args.plane_size(), kWarpSize);
  // A butterfly reduction. Later steps get the same instructions from cooperative groups.
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    best.merge({__shfl_xor_sync(ladder::kFullWarp, best.value, distance),
                __shfl_xor_sync(ladder::kFullWarp, best.at, distance)});
  }
  if (lane == 0) found[p] = best;
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, [](const Args& args, Candidate* found, Stream stream) {
    const unsigned blocks = ladder::blocks_for(args.count, kBlock / kWarpSize);
    search_by_warp<<<blocks, kBlock, 0, stream>>>(args, found);
  });
}

const AddVariant variant({.name = "warp_reduction",
                          .parent = "block_reduction",
                          .change = "a warp per plane reduces in registers",
                          .techniques = {"on_chip", "reduction"},
                          .sources = {"02_naive.cu", "parts/fit_kernel.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
