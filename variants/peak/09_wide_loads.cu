// `fused_fit` loads four bytes at a time and compares each. Here a lane issues eight 16-byte loads
// before it looks at any, so far more bytes are on their way. Watch: sectors per request.
#include "variants/peak/parts/warp_search.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_wide_and_fit(Args args) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  const Candidate mine = scan_wide<kWarpSize>(args.plane(p), 0, args.plane_size(), lane);
  const Candidate best = reduce_lanes(mine);
  if (lane == 0) args.peaks[p] = fit(args, p, best.at);
}

void launch(const Args& args, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.count, kBlock / kWarpSize);
  search_wide_and_fit<<<blocks, kBlock, 0, stream>>>(args);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return shapes.given ? fit_given() : launch;
}

const AddVariant variant({.name = "wide_loads",
                          .parent = "fused_fit",
                          .change = "eight 16-byte loads in flight per lane",
                          .techniques = {"coalesced", "on_chip"},
                          .contender = true},
                         prepare);

}  // namespace
}  // namespace peak
