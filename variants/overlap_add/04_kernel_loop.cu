// In `graph` the card still drains and starts a kernel between passes. Here the loops move into
// the kernel, and a barrier keeps the passes apart. That confines it to one block. Watch: the
// launch count.
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/scatter.cuh"

namespace overlap_add {

constexpr int kMaxBlock = 1024;

/// The barrier orders the passes within a block only, so with a second block the additions race.
__global__ void __launch_bounds__(kMaxBlock) add_all_passes(Args args) {
  for (int a = 0; a < args.A; ++a) {
    for (int b = 0; b < args.B; ++b) {
      for (int c = 0; c < args.C; ++c) {
        for (std::int64_t d = 0; d < args.D; ++d) {
          const auto filter = args.filter(a, b, c);
          const Complex sample = args.signal(a, b)[d];
          Complex* x = args.x + c * args.length + args.hop * d;
          const std::int64_t thread = thread_index(), threads = gridDim.x * blockDim.x;
          for (std::int64_t e = thread; e < args.E; e += threads) {
            x[e].add_product(filter[e], sample);
          }
          __syncthreads();
        }
      }
    }
  }
}

namespace {

void launch(const Args& args, Stream stream) {
  const auto threads = std::min<std::int64_t>(kMaxBlock, kWarpSize * ceil_div(args.E, kWarpSize));
  clear_output(args, stream);
  add_all_passes<<<1, threads, 0, stream>>>(args);
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "graph",
                          .change = "one block runs the loops, with a barrier",
                          .techniques = {"kernel_loop"},
                          .flops = direct_flops,
                          .sources = {"parts/device.cuh"}},
                         launch);

}  // namespace
}  // namespace overlap_add
