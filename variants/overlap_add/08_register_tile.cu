// `shared_tile` still makes two loads for four multiply-adds. Here a thread sums several
// consecutive frames, which share each tap and all but one of their samples. Watch:
// instructions executed.
#include "variants/overlap_add/parts/tile.cuh"

namespace overlap_add {
namespace {

/// Odd, so that the samples of a warp's four runs fall in different banks.
constexpr int kFrames = 9;
constexpr int kTileFrames = kBlock / kGroup * kFrames;

/// Each thread sums kFrames consecutive frames of one branch.
__global__ void __launch_bounds__(kBlock) sum_tile(Args args, Grid grid, const Complex* bank) {
  __shared__ Complex taps[kStaged * kGroup];
  __shared__ Complex samples[kStaged + kTileFrames];
  const int member = threadIdx.x % kGroup, offset = threadIdx.x / kGroup * kFrames;
  const std::int64_t first_frame = grid.piece() * kTileFrames;

  Complex totals[kFrames] = {};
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

      Complex sums[kFrames] = {};
      for (int step = 0; step < staged; step += kUnrolled) {
        // Unrolled, the products that share a sample share its load too.
#pragma unroll
        for (int delay = step; delay < step + kUnrolled; ++delay) {
          const Complex tap = taps[delay * kGroup + member];
          for (int i = 0; i < kFrames; ++i) {
            sums[i].add_product(tap, samples[kStaged + offset + i - delay]);
          }
        }
      }
      for (int i = 0; i < kFrames; ++i) totals[i] += sums[i];
      __syncthreads();
    }
  }

  const auto outputs = args.outputs(grid.group() * kGroup + member);
  for (int i = 0; i < kFrames; ++i) {
    if (outputs.has(first_frame + offset + i)) outputs[first_frame + offset + i] = totals[i];
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return launch_tiles(shapes, sum_tile, kTileFrames);
}

const AddVariant variant({.name = "register_tile",
                          .parent = "shared_tile",
                          .change = "a thread keeps nine frames in registers",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .flops = direct_flops,
                          .sources = {"parts/bank.cuh", "parts/tile.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
