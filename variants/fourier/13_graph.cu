// On small cases the kernels of `staged_sort` are done sooner than the host can launch them. Here
// they are captured once as a CUDA graph, which one call replays. Watch: the gap between the wall
// and device clocks.
#include <memory>

#include "ladder/graph.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(
      shapes, setup,
      {.sort = staged_sort, .spread = gather, .fft = pruned_fft, .launch = graph_launch});
}

const AddVariant variant({.name = "graph",
                          .parent = "staged_sort",
                          .change = "the kernels are replayed as one graph",
                          .contender = true,
                          .cost = exact_cost,
                          .sources = with_pipeline({"09_tensor_scatter.cu", "10_tensor_gather.cu",
                                                    "11_pruned_fft.cu", "12_staged_sort.cu"})},
                         prepare);

}  // namespace

Enqueue as_graph(Enqueue enqueue) {
  const auto graph = std::make_shared<ladder::Graph>();
  return [graph, enqueue](const Args& args, Stream stream) {
    // A graph holds its kernels' arguments, so each set of addresses needs its own capture. Work
    // that the pipeline forks to its second stream becomes a branch.
    graph->launch({args.points, args.weights, args.sums}, stream,
                  [&](Stream captured) { enqueue(args, captured); });
  };
}

Enqueue graph_launch(Kernels kernels) { return as_graph(plain_launch(kernels)); }

}  // namespace fourier
