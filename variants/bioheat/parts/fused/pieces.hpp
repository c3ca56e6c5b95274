// Shares a body out among the blocks of the fused kernel.
#pragma once

#include <vector>

#include "problems/bioheat/bioheat.hpp"

namespace bioheat::fused {

/// The coefficients of this many steps for such a tile fill a multiprocessor's registers.
inline constexpr int kMostDepth = 3, kTileWidth = 64, kTileHeight = 32;

struct Span {
  int begin;
  int end;

  LADDER_HOST_DEVICE bool contains(int i) const {
    return static_cast<unsigned>(i - begin) < static_cast<unsigned>(length());
  }
  LADDER_HOST_DEVICE int length() const { return end - begin; }
};

/// The work of one block: a tile, and the voxels within it whose results it owns. The rest of the
/// tile is halo, which goes stale by one voxel with each fused step.
struct Piece {
  int corner_x;
  int corner_y;
  Span x;
  Span y;
  Span z;
  /// Which of columns_of it is a part of.
  int column;
};

/// A block works through its planes in groups of this many.
inline constexpr int kUnroll = 3;

/// The planes that a block takes in to finish `owned`: `depth` more at each end, in whole groups.
LADDER_HOST_DEVICE inline Span planes_for(Span owned, int depth) {
  const int begin = owned.begin > depth ? owned.begin - depth : 0;
  return {begin, begin + (owned.end + depth - begin + kUnroll - 1) / kUnroll * kUnroll};
}

struct TileShape {
  int width;
  int height;
  /// The steps of one pass, and so the thickness of the halo.
  int depth;
};

/// Whole columns that own every voxel once. A tile needs no halo along an outer face.
std::vector<Piece> columns_of(const Grid& padded, const TileShape& tile);

/// Cuts the columns at the height that lets `slots` blocks at a time finish soonest. The pieces are
/// in the order of launch: the longest first, and those that start at one height together, so that
/// they find each other's halos in L2.
std::vector<Piece> schedule(const std::vector<Piece>& columns, int depth, int slots);

/// How many planes the busiest slot takes in, in a pass of kMostDepth steps.
double planes_of_busiest(const std::vector<Piece>& columns, int slots);

/// About the same, for a pass over every voxel. It takes no time to work out.
double planes_of_busiest(const Grid& padded, int slots);

}  // namespace bioheat::fused
