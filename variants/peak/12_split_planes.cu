// With a few large planes, a warp each leaves most of the card idle. Here many blocks share a
// plane, and the last to finish picks among their candidates and fits. Watch: occupancy on `few`.
#include <algorithm>
#include <cuda/atomic>
#include <vector>

#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/lane_groups.cuh"
#include "variants/peak/parts/reduce_warp.cuh"
#include "variants/peak/parts/top_variants.cuh"
#include "variants/peak/parts/wide_loads.cuh"

namespace peak {
namespace {

constexpr int kBlock = 256;
constexpr int kWarps = kBlock / kWarpSize;
/// What a block covers with one round of loads.
constexpr int kSweep = kBlock * kElementsInFlight;

struct Split {
  int piece;
  int pieces;
  /// One for each block.
  Candidate* candidates;
  /// For each plane, its blocks that are done. Zero between launches.
  int* finished;
};

__global__ void __launch_bounds__(kBlock) search_by_piece(Args args, Split split) {
  __shared__ Candidate warp_best[kWarps];
  const std::int64_t p = blockIdx.x / split.pieces;
  if (p >= args.count) return;
  const int first = blockIdx.x % split.pieces * split.piece;
  const int end = first + min(split.piece, args.plane_size() - first);
  const int lane = threadIdx.x % kWarpSize;

  Candidate best = reduce_warp(scan_wide<kBlock>(args.plane(p), first, end, threadIdx.x));
  if (lane == 0) warp_best[threadIdx.x / kWarpSize] = best;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  best = reduce_lanes<kWarps>(warp_best[lane % kWarps]);

  if (split.pieces > 1) {
    bool last = false;
    if (lane == 0) {
      split.candidates[blockIdx.x] = best;
      // Releases this block's candidate and, for the last block, acquires all the others.
      cuda::atomic_ref<int, cuda::thread_scope_device> finished(split.finished[p]);
      last = finished.fetch_add(1, cuda::memory_order_acq_rel) == split.pieces - 1;
      if (last) finished.store(0, cuda::memory_order_relaxed);
    }
    __syncwarp();
    if (!__any_sync(ladder::kFullWarp, last)) return;
    const Candidate* candidates = split.candidates + p * split.pieces;
#pragma unroll 8
    for (int i = lane; i < split.pieces; i += kWarpSize) best.merge(candidates[i]);
    best = reduce_warp(best);
  }
  if (lane == 0) args.peaks[p] = fit(args, p, best.at);
}

/// One sweep a block keeps the card's reads close together. Pieces grow only when the last block
/// would have too many candidates to go through.
int choose_piece(const Args& shapes) {
  constexpr int kMostPieces = 1024;
  return kSweep * static_cast<int>(ladder::ceil_div(shapes.plane_size(), kMostPieces * kSweep));
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return fit_given();
  return split_planes(shapes, static_cast<int>(setup.knobs.integer("piece")));
}

const AddVariant variant({.name = "split_planes",
                          .parent = "wide_loads",
                          .change = "many blocks share a large plane",
                          .techniques = {"reduction"},
                          .contender = true,
                          .knobs = {{.name = "piece",
                                     .value = 0,
                                     .help = "elements per block; 0 picks by shape",
                                     .minimum = 0,
                                     .maximum = kMaxPlaneSize,
                                     .values = {kSweep, 2 * kSweep, 4 * kSweep, 16 * kSweep}}},
                          .sources = {"02_naive.cu", "parts/lane_groups.cuh",
                                      "parts/reduce_warp.cuh", "parts/wide_loads.cuh"}},
                         prepare);

}  // namespace

Launcher split_planes(const Args& shapes, int piece) {
  if (piece == 0) piece = choose_piece(shapes);
  const auto pieces = static_cast<int>(ladder::ceil_div(shapes.plane_size(), piece));
  const unsigned blocks = ladder::blocks_for(shapes.count * pieces, 1);
  return [=, candidates = ladder::DeviceBuffer<Candidate>(blocks),
          finished = ladder::DeviceBuffer<int>(std::vector<int>(shapes.count))](const Args& args,
                                                                                Stream stream) {
    const Split split{piece, pieces, candidates.data(), finished.data()};
    search_by_piece<<<blocks, kBlock, 0, stream>>>(args, split);
  };
}

ladder::StreamingWork split_planes_work(const Args& shapes) {
  const int piece = choose_piece(shapes);
  return search_work(shapes, shapes.count * ladder::ceil_div(shapes.plane_size(), piece),
                     piece / kSweep);
}

}  // namespace peak
