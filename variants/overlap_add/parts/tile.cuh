// The stages and the launch of `shared_tile` and `register_tile`.
#pragma once

#include "variants/overlap_add/parts/bank.cuh"

namespace overlap_add {

/// The delays that a block stages at a time, and those of them that one unrolled step covers.
inline constexpr int kStaged = 64;
inline constexpr int kUnrolled = 8;

/// A block of `kernel` sums `tile_frames` frames of a group.
inline Launcher launch_tiles(const Args& shapes, void (*kernel)(Args, Grid, const Complex* bank),
                             int tile_frames) {
  const Grid grid(shapes);
  const unsigned blocks = grid.blocks(ceil_div(shapes.frames, tile_frames));
  return [=, bank = make_bank(shapes)](const Args& args, Stream stream) {
    kernel<<<blocks, kBlock, 0, stream>>>(args, grid, bank.data());
  };
}

}  // namespace overlap_add
