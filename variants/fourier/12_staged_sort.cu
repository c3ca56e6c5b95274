// The sort of `pruned_fft` sends each atom to its own place in memory, a write request for every
// 16 bytes. Here blocks group atoms in shared memory first, twice over, and write whole runs.
// See nufft/staged_sort.cu. Watch: the sort kernels' time, and sectors per request.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {.graph = false, .chained = false});
}

const AddVariant variant({.name = "staged_sort",
                          .parent = "pruned_fft",
                          .change = "the sort writes runs from shared memory",
                          .techniques = {"coalesced", "on_chip"},
                          .cost = exact_cost},
                         prepare);

}  // namespace
}  // namespace fourier
