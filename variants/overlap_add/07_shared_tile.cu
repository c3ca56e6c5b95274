// `gather` makes two strided global loads, with their address arithmetic, for every product. Here
// a block stages taps and samples in shared memory, where the offsets are constants. Watch:
// instructions executed.
#include "variants/overlap_add/parts/tile.cuh"

namespace overlap_add {
namespace {

constexpr int kTileFrames = kBlock / kGroup;

/// Each thread sums one frame of one branch.
__global__ void __launch_bounds__(kBlock) sum_tile(Args args, Grid grid, const Complex* bank) {
  __shared__ Complex taps[kStaged * kGroup];
  __shared__ Complex samples[kStaged + kTileFrames];
  const int member = threadIdx.x % kGroup, offset = threadIdx.x / kGroup;
  const std::int64_t first_frame = grid.piece() * kTileFrames;

  Complex total{};
  for (int source = 0; source < args.sources; ++source) {
    const auto signal = args.signal(source);
    for (int first = 0; first < args.delays; first += kStaged) {
      const int staged = min(kStaged, args.delays - first);
      const Complex* from = bank + bank_start(args, grid.group(), source) + 1L * first * kGroup;
      for (int i = threadIdx.x; i < kStaged * kGroup; i += kBlock) {
        taps[i] = i < staged * kGroup ? from[i] : Complex{};
      }
      for (int i = threadIdx.x; i < kStaged + kTileFrames; i += kBlock) {
        samples[i] = signal.or_zero(first_frame - first - kStaged + i);
      }
      __syncthreads();

      Complex sum{};
      for (int step = 0; step < staged; step += kUnrolled) {
#pragma unroll
        for (int delay = step; delay < step + kUnrolled; ++delay) {
          const Complex tap = taps[delay * kGroup + member];
          sum.add_product(tap, samples[kStaged + offset - delay]);
        }
      }
      total += sum;
      __syncthreads();
    }
  }

  const auto outputs = args.outputs(grid.group() * kGroup + member);
  if (outputs.has(first_frame + offset)) outputs[first_frame + offset] = total;
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return launch_tiles(shapes, sum_tile, kTileFrames);
}

const AddVariant variant({.name = "shared_tile",
                          .parent = "gather",
                          .change = "taps and samples staged in shared memory",
                          .techniques = {"on_chip"},
                          .flops = direct_flops,
                          .sources = {"parts/bank.cuh", "parts/tile.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
