// `fused_fit` loads four bytes at a time and compares each. Here a lane issues eight 16-byte loads
// before it looks at any, so far more bytes are on their way. Watch: sectors per request.
#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/reduce_warp.cuh"
#include "variants/peak/parts/wide_loads.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_wide_and_fit(Args args) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  const float* plane = args.plane(p);
  const UnalignedEnds<kWarpSize> ends(plane, 0, args.plane_size(), lane);
  Candidate mine = Candidate::none();
#pragma unroll 1
  for (int at = ends.body + 4 * lane; at < ends.tail; at += kWarpSize * kElementsInFlight) {
    float4 quads[kLoadsInFlight];
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const auto* quad = reinterpret_cast<const float4*>(plane + at) + k * kWarpSize;
      quads[k] = at + 4 * k * kWarpSize < ends.tail ? *quad : float4{NAN, NAN, NAN, NAN};
    }
    const Candidate found = best_of(quads, at, 4 * kWarpSize);
    mine.offer(found.value, found.at);
  }
  mine.merge(ends.best());
  const Candidate best = reduce_warp(mine);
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
                          .contender = true,
                          .sources = {"02_naive.cu", "parts/reduce_warp.cuh",
                                      "parts/wide_loads.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
