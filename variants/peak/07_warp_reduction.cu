// `block_reduction` waits at eight barriers for each plane. Here a warp takes a plane and reduces
// through shuffles, with no shared memory and no barrier. Watch: instructions and the top stall.
#include "variants/peak/parts/warp_search.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_by_warp(Args args, Candidate* found) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  const Candidate best = reduce_lanes(scan(args.plane(p), lane, args.plane_size(), kWarpSize));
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
                          .techniques = {"on_chip", "reduction"}},
                         prepare);

}  // namespace
}  // namespace peak
