// In `naive`, neighbouring threads read a whole plane apart, so each load of a warp touches 32
// sectors. Here a warp shares a plane and its lanes read neighbouring elements; the fit kernel
// picks among their 32 candidates. Watch: sectors per request.
#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

__global__ void search_by_lane(Args args, Candidate* found) {
  const std::int64_t p = thread_index() / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  if (p >= args.count) return;
  const float* plane = args.plane(p);
  Candidate best = Candidate::none();
  for (int i = lane; i < args.plane_size(); i += kWarpSize) best.offer(plane[i], i);
  found[thread_index()] = best;
}

void search(const Args& args, Candidate* found, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.count, kBlock / kWarpSize);
  search_by_lane<<<blocks, kBlock, 0, stream>>>(args, found);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, search, kWarpSize);
}

const AddVariant variant({.name = "coalesced",
                          .parent = "naive",
                          .change = "a warp per plane reads side by side",
                          .techniques = {"coalesced"},
                          .sources = {"02_naive.cu", "parts/fit_kernel.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
