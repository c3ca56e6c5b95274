// Even in `graph`, a kernel is not set up until the one before has ended. Here each is launched
// early, by programmatic dependent launch (ladder/chain.cuh), and waits on the card, in
// await_previous_kernel. Watch: the wall clock on small cases.
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

/// Compiled like the stages' kernels, so it tells whether they were built to wait.
__global__ void probe_build() {}

/// Graphs hold chains from CUDA 12.3.
bool can_chain() { return ladder::can_chain(probe_build) && CUDART_VERSION >= 12030; }

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(
      shapes, setup,
      {.sort = staged_sort, .spread = gather, .fft = pruned_fft, .launch = chained_launch});
}

const AddVariant variant({.name = "chained",
                          .parent = "graph",
                          .change = "each kernel is launched before the last ends",
                          .contender = true,
                          .cost = exact_cost,
                          .sources = with_pipeline({"09_tensor_scatter.cu", "10_tensor_gather.cu",
                                                    "11_pruned_fft.cu", "12_staged_sort.cu",
                                                    "13_graph.cu"})},
                         prepare);

}  // namespace

Enqueue chained_launch(Kernels kernels) {
  return as_graph([kernels, enabled = can_chain()](const Args& args, Stream stream) {
    kernels(args, {.stream = stream, .enabled = enabled});
  });
}

}  // namespace fourier
