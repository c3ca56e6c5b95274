// The design as asked, with a search put in front: a thread per plane, 32 threads a block, and the
// fit in a second kernel.
#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

constexpr int kBlock = 32;

__global__ void search_by_thread(Args args, Candidate* found) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  const float* plane = args.plane(p);
  Candidate best = Candidate::none();
  for (int i = 0; i < args.plane_size(); ++i) best.offer(plane[i], i);
  found[p] = best;
}

/// The search above leaves one candidate for each plane. That of the next step leaves several.
__global__ void fit_best_candidate(Args args, const Candidate* candidates, int per_plane) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  Candidate best = Candidate::none();
  for (int i = 0; i < per_plane; ++i) best.merge(candidates[p * per_plane + i]);
  args.peaks[p] = fit(args, p, best.at);
}

/// The forum's kernel, for maxima that are already known.
__global__ void fit_given_maxima(Args args) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  // The library cannot check an index that is in device memory.
  const bool in_range = args.index[p] >= 0 && args.index[p] < args.plane_size();
  args.peaks[p] = in_range ? fit(args, p, given_position(args, p)) : Peak{NAN, NAN, NAN, kBadIndex};
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  if (shapes.given) return fit_given();
  return [found = ladder::DeviceBuffer<Candidate>(shapes.count)](const Args& args, Stream stream) {
    const unsigned blocks = ladder::blocks_for(args.count, kBlock);
    search_by_thread<<<blocks, kBlock, 0, stream>>>(args, found.data());
    fit_candidates(args, found.data(), 1, stream);
  };
}

const AddVariant variant({.name = "naive",
                          .change = "a thread per plane, then a fit kernel",
                          .techniques = {"naive"}},
                         prepare);

}  // namespace

void fit_candidates(const Args& args, const Candidate* candidates, int per_plane, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.count, kBlock);
  fit_best_candidate<<<blocks, kBlock, 0, stream>>>(args, candidates, per_plane);
}

Launcher fit_given() {
  const Launcher launcher = [](const Args& args, Stream stream) {
    fit_given_maxima<<<ladder::blocks_for(args.count, kBlock), kBlock, 0, stream>>>(args);
  };
  return launcher.noting("no search here, only the shared fit");
}

}  // namespace peak
