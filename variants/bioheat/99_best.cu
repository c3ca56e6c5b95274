// Picks the top variant for the shape and the card.
#include "variants/bioheat/fused/pass.cuh"
#include "variants/bioheat/solvers.hpp"
#include "variants/bioheat/top_variants.cuh"

namespace bioheat {
namespace {

/// A body that is thin in y or z leaves most of a fused tile, or of its climb, idle.
bool fills_fused_tiles(const Grid& grid) {
  constexpr double kLeastShare = 0.25;
  const double rows = std::min(1.0, 1.0 * grid.ny / fused::kTileHeight);
  return rows * grid.nz / fused::planes_for({0, grid.nz}, kMostDepth).length() >= kLeastShare;
}

const AddVariant variant({.name = "best", .parent = "naive", .change = "picks by shape and card"},
                         best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  if (bricks_fit(shapes.grid, setup.card)) {
    return resident_bricks(shapes, setup).noting("resident_bricks");
  }
  if (fills_fused_tiles(shapes.grid)) {
    if (has_tile_copies(setup.card)) return tile_copies(shapes, setup).noting("tile_copies");
    if (has_fused_steps(setup.card)) return fused_steps(shapes, setup, {}).noting("skip_fixed");
  }
  return graph_of_steps(shapes, setup).noting("graph");
}

}  // namespace bioheat
