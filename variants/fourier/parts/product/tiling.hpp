// How `tensor_product` shares out the grid of k and the atoms among warps.
#pragma once

#include "problems/fourier/fourier.hpp"

namespace fourier {

/// The values of k that one tensor-core product gives each quad of lanes, and a warp's quads.
inline constexpr int kBlockLength = 8;
inline constexpr int kPatchesPerTile = 8;
/// A patch has at most this many strips, and a strip this many blocks. Its sums fill the registers.
inline constexpr int kMostRepeats = 4;

/// A *strip* is some blocks of k in a line. A *patch* is some strips, and belongs to a quad. A
/// *tile* is eight patches. A warp adds one *share* of the atoms to one tile.
struct Tiling {
  int strips;
  int blocks;
  /// From one k of a strip to the next, and from one strip of a patch to the next.
  Index along;
  Index across;
  /// The extents of a patch, and how many cover the grid.
  Index patch;
  Index patches;
  std::int64_t tiles;
  std::int64_t shares;
  std::int64_t atoms_per_share;

  /// The first k of the `index`th patch. Past the last patch, it is outside the grid.
  LADDER_HOST_DEVICE Index corner(std::int64_t index) const {
    const Index at = unflatten(index, patches);
    return {at[0] * patch[0], at[1] * patch[1], at[2] * patch[2]};
  }

  /// The `index`th k of a `strip` in the patch at `corner`.
  LADDER_HOST_DEVICE Index k_at(Index corner, int strip, int index) const {
    for (int axis = 0; axis < kAxes; ++axis) {
      corner[axis] += strip * across[axis] + index * along[axis];
    }
    return corner;
  }
};

/// Strips run along `strip_axis`, and a patch stacks them along `stack_axis`, which may be the
/// same.
Tiling make_tiling(const Args& shapes, int strips, int blocks, int strip_axis, int stack_axis,
                   std::int64_t shares);

/// The tiling with the least estimated time.
Tiling choose_tiling(const Args& shapes, const ladder::Card& card);

}  // namespace fourier
