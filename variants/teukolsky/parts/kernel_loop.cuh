// One launch for every step and angle, in either precision.
#pragma once

#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/point_loop.hpp"

namespace teukolsky {

/// Unbounded, the one thread that computes the coefficients would claim the registers of a whole
/// multiprocessor for its block.
inline constexpr int kBlocksPerMultiprocessor = 2;

template <class T>
__global__ void __launch_bounds__(kBlock, kBlocksPerMultiprocessor)
    loop_over_points(Args args, unsigned blocks_per_step) {
  const std::int64_t s = blockIdx.x / blocks_per_step, part = blockIdx.x % blocks_per_step;
  const Step<T>& step = step_of_block(rounded<T>(args.constants), rounded<T>(args.orbit[s]));
  fill_points(args, step, s, part * kBlock + threadIdx.x, std::int64_t{blocks_per_step} * kBlock);
}

/// Each block computes its step's coefficients, so a step is split only to fill the card.
template <class T>
Launcher loop_in_precision(const Args& shapes, const ladder::Card& card) {
  const auto blocks_per_step = static_cast<unsigned>(
      std::min(ladder::ceil_div(shapes.points_per_step(), kBlock),
               ladder::ceil_div(kBlocksPerMultiprocessor * card.multiprocessors, shapes.steps)));
  const unsigned blocks = ladder::blocks_for(shapes.steps * blocks_per_step, 1);
  return [blocks, blocks_per_step](const Args& args, Stream stream) {
    loop_over_points<T><<<blocks, kBlock, 0, stream>>>(args, blocks_per_step);
  };
}

}  // namespace teukolsky
