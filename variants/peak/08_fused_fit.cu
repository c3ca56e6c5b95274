// `warp_reduction` fits in a second kernel, which costs a launch and fetches the neighbours from
// DRAM again. Here the warp fits its plane while that is still in cache. Watch: DRAM bytes.
#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/reduce_warp.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_and_fit(Args args) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  const Candidate best = reduce_warp(scan(args.plane(p), lane, args.plane_size(), kWarpSize));
  if (lane == 0) args.peaks[p] = fit(args, p, best.at);
}

void launch(const Args& args, Stream stream) {
  search_and_fit<<<ladder::blocks_for(args.count, kBlock / kWarpSize), kBlock, 0, stream>>>(args);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return shapes.given ? fit_given() : launch;
}

const AddVariant variant({.name = "fused_fit",
                          .parent = "warp_reduction",
                          .change = "the searching warp does the fit",
                          .techniques = {"fusion"},
                          .contender = true,
                          .sources = {"02_naive.cu", "parts/reduce_warp.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
