// The grid of 10_kernel_loop.cu, which `single_precision` uses too.
#pragma once

#include "variants/teukolsky/parts/device.cuh"

namespace teukolsky {

/// Unbounded, the one thread that computes the coefficients would claim the registers of a whole
/// multiprocessor for its block.
inline constexpr int kBlocksPerMultiprocessor = 2;

/// The blocks that share the points of one step.
unsigned choose_blocks_per_step(const Args& shapes, const ladder::Card& card);

}  // namespace teukolsky
