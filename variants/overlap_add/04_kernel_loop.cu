// In `graph` the card still drains and starts a kernel between passes. Here the loops move into
// the kernel, and a barrier keeps the passes apart. That confines it to one block. Watch: the
// launch count.
#include "variants/overlap_add/parts/kernel_loop.cuh"

namespace overlap_add {
namespace {

constexpr int kMaxBlock = 1024;

__global__ void __launch_bounds__(kMaxBlock) add_all_passes(Args args) { loop_over_passes(args); }

void launch(const Args& args, Stream stream) {
  const auto threads = std::min<std::int64_t>(kMaxBlock, kWarpSize * ceil_div(args.E, kWarpSize));
  clear_output(args, stream);
  add_all_passes<<<1, threads, 0, stream>>>(args);
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "graph",
                          .change = "one block runs the loops, with a barrier",
                          .techniques = {"kernel_loop"},
                          .flops = direct_flops},
                         launch);

}  // namespace
}  // namespace overlap_add
