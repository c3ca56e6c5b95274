#include "variants/bioheat/parts/fused/pieces.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace bioheat::fused {
namespace {

std::vector<int> owners_of(const Grid& grid, const std::vector<Piece>& pieces) {
  std::vector<int> owners(grid.size());
  for (const Piece& piece : pieces) {
    for (int z = piece.z.begin; z < piece.z.end; ++z) {
      for (int y = piece.y.begin; y < piece.y.end; ++y) {
        for (int x = piece.x.begin; x < piece.x.end; ++x) ++owners.at(grid.at(x, y, z));
      }
    }
  }
  return owners;
}

/// What is owned must be `depth` inside the tile, except along an outer face.
bool has_halo(Span owned, int corner, int tile, int length, int depth) {
  return std::max(owned.begin - depth, 0) >= corner &&
         std::min(owned.end + depth, length) <= corner + tile;
}

TEST(FusedPieces, OwnEveryVoxelOnceAndHaveTheirHalos) {
  ladder::Random random(1);
  const auto between = [&](int low, int high) {
    return static_cast<int>(random.integer(low, high));
  };
  for (int trial = 0; trial < 60; ++trial) {
    const Grid grid = Grid{between(1, 190), between(1, 95), between(1, 90)}.padded();
    const TileShape tile{64, 32, between(1, 3)};
    const std::vector<Piece> pieces = schedule(columns_of(grid, tile), tile.depth, between(1, 9));
    ASSERT_EQ(owners_of(grid, pieces), std::vector<int>(grid.size(), 1)) << trial;
    for (const Piece& piece : pieces) {
      EXPECT_EQ(piece.corner_x % kQuad + piece.x.begin % kQuad + piece.x.end % kQuad, 0);
      EXPECT_TRUE(has_halo(piece.x, piece.corner_x, tile.width, grid.pitch, tile.depth));
      EXPECT_TRUE(has_halo(piece.y, piece.corner_y, tile.height, grid.ny, tile.depth));
    }
  }
}

}  // namespace
}  // namespace bioheat::fused
