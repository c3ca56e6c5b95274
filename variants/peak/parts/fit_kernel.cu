#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

/// As in the forum's kernel: a thread per plane, 32 a block.
constexpr int kBlock = 32;

__global__ void fit_given_maxima(Args args) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  // The library cannot check an index that is in device memory.
  const bool in_range = args.index[p] >= 0 && args.index[p] < args.plane_size();
  args.peaks[p] = in_range ? fit(args, p, given_position(args, p)) : Peak{NAN, NAN, NAN, kBadIndex};
}

__global__ void fit_best_candidate(Args args, const Candidate* candidates, int per_plane) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  Candidate best = Candidate::none();
  for (int i = 0; i < per_plane; ++i) best.merge(candidates[p * per_plane + i]);
  args.peaks[p] = fit(args, p, best.at);
}

}  // namespace

Launcher fit_given() {
  const Launcher launcher = [](const Args& args, Stream stream) {
    fit_given_maxima<<<ladder::blocks_for(args.count, kBlock), kBlock, 0, stream>>>(args);
  };
  return launcher.noting("no search here, only the shared fit");
}

void fit_candidates(const Args& args, const Candidate* candidates, int per_plane, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.count, kBlock);
  fit_best_candidate<<<blocks, kBlock, 0, stream>>>(args, candidates, per_plane);
}

}  // namespace peak
