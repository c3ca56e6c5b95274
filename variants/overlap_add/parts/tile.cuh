// The kernel of `shared_tile` and `register_tile`, which differ in the frames that a thread sums.
#pragma once

#include "variants/overlap_add/parts/bank.cuh"

namespace overlap_add {

/// The delays that a block stages at a time, and those of them that one unrolled step covers.
inline constexpr int kStaged = 64;
inline constexpr int kUnrolled = 8;

template <int kFrames>
inline constexpr int kTileFrames = kBlock / kGroup* kFrames;

/// Each thread sums kFrames consecutive frames of one branch.
template <int kFrames>
__global__ void __launch_bounds__(kBlock) sum_tile(Args args, Grid grid, const Complex* bank) {
  __shared__ Complex taps[kStaged * kGroup];
  __shared__ Complex samples[kStaged + kTileFrames<kFrames>];
  const int member = threadIdx.x % kGroup, offset = threadIdx.x / kGroup * kFrames;
  const std::int64_t first_frame = grid.piece() * kTileFrames<kFrames>;

  Complex totals[kFrames] = {};
  for (int source = 0; source < args.sources; ++source) {
    const auto signal = args.signal(source);
    for (int first = 0; first < args.delays; first += kStaged) {
      const int staged = min(kStaged, args.delays - first);
      const Complex* from = bank + bank_start(args, grid.group(), source) + 1L * first * kGroup;
      for (int i = threadIdx.x; i < kStaged * kGroup; i += kBlock) {
        taps[i] = i < staged * kGroup ? from[i] : Complex{};
      }
      for (int i = threadIdx.x; i < kStaged + kTileFrames<kFrames>; i += kBlock) {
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

template <int kFrames>
Launcher prepare_tiles(const Args& shapes, const ladder::Setup&) {
  const Grid grid(shapes);
  const unsigned blocks = grid.blocks(ceil_div(shapes.frames, kTileFrames<kFrames>));
  return [=, bank = make_bank(shapes)](const Args& args, Stream stream) {
    sum_tile<kFrames><<<blocks, kBlock, 0, stream>>>(args, grid, bank.data());
  };
}

}  // namespace overlap_add
