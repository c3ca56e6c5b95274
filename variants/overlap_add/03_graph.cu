// `naive` waits for the host, which takes longer to issue a launch than the card takes to run it.
// Here the same launches are recorded once and replayed as a graph. Watch: wall time closing in on
// device time, while the launch count stays.
#include <string>

#include "ladder/graph.cuh"
#include "variants/overlap_add/parts/scatter.cuh"

namespace overlap_add {
namespace {

/// Each node takes kilobytes of memory.
constexpr int kMaxNodes = 1 << 17;

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  if (count_passes(shapes) > kMaxNodes) {
    throw ladder::Unsupported("the graph would have over " + std::to_string(kMaxNodes) + " nodes");
  }
  return [graph = ladder::Graph()](const Args& args, Stream stream) mutable {
    graph.launch({args.y, args.z, args.x}, stream,
                 [&](Stream recorded) { launch_every_pass(args, recorded); });
  };
}

const AddVariant variant({.name = "graph",
                          .parent = "naive",
                          .change = "the same launches, replayed as a graph",
                          .techniques = {"host_loop"},
                          .cost = host_loop_cost,
                          .sources = {"02_naive.cu", "parts/device.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
