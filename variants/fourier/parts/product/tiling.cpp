#include "variants/fourier/parts/product/tiling.hpp"

#include <algorithm>
#include <limits>

#include "variants/fourier/parts/estimates.hpp"

namespace fourier {
namespace {

using ladder::ceil_div;

/// Bounds the time of one warp, so that launches can be kept short.
constexpr std::int64_t kMostAtomsPerShare = 1 << 16;

/// No more shares than fill the card a few times over, nor so many that one has almost no atoms.
std::int64_t most_shares(const Args& shapes, std::int64_t tiles, const ladder::Card& card) {
  constexpr int kWarpsPerMultiprocessor = 128, kFewestAtoms = 8;
  const std::int64_t warps = std::int64_t{kWarpsPerMultiprocessor} * card.multiprocessors;
  return std::max<std::int64_t>(1, std::min(warps / tiles, shapes.atoms / kFewestAtoms));
}

}  // namespace

Tiling make_tiling(const Args& shapes, int strips, int blocks, int strip_axis, int stack_axis,
                   std::int64_t shares) {
  Tiling tiling{.strips = strips, .blocks = blocks, .patch = {1, 1, 1}};
  tiling.along[strip_axis] = 1;
  tiling.patch[strip_axis] = blocks * kBlockLength;
  tiling.across[stack_axis] = tiling.patch[stack_axis];
  tiling.patch[stack_axis] *= strips;
  for (int axis = 0; axis < kAxes; ++axis) {
    tiling.patches[axis] = static_cast<int>(ceil_div(shapes.grid[axis], tiling.patch[axis]));
  }
  tiling.tiles = ceil_div(volume(tiling.patches), kPatchesPerTile);
  const std::int64_t atoms = std::max<std::int64_t>(1, shapes.atoms);
  tiling.atoms_per_share = std::min(ceil_div(atoms, shares), kMostAtomsPerShare);
  tiling.shares = ceil_div(atoms, tiling.atoms_per_share);
  return tiling;
}

Tiling choose_tiling(const Args& shapes, const ladder::Card& card) {
  Tiling quickest{};
  double least = std::numeric_limits<double>::infinity();
  for (int strips = 1; strips <= kMostRepeats; ++strips) {
    for (int blocks = 1; blocks <= kMostRepeats; ++blocks) {
      for (int axes = 0; axes < kAxes * kAxes; ++axes) {
        const auto with_shares = [&](std::int64_t shares) {
          return make_tiling(shapes, strips, blocks, axes / kAxes, axes % kAxes, shares);
        };
        const std::int64_t most = most_shares(shapes, with_shares(1).tiles, card);
        for (std::int64_t shares = 1; shares <= most; shares += 1 + shares / 16) {
          const Tiling tiling = with_shares(shares);
          const double time = product_microseconds(shapes, tiling, card);
          if (time >= least) continue;
          least = time;
          quickest = tiling;
        }
      }
    }
  }
  return quickest;
}

}  // namespace fourier
