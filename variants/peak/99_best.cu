// Picks the top variant for the shape and the card.
#include "variants/peak/top_variants.cuh"
#include "variants/peak/warp_search.cuh"

namespace peak {
namespace {

/// What a warp covers with one round of loads.
constexpr int kWarpSweep = kWarpSize * kElementsInFlight;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return fit_given();

  // Streaming pays where the planes could not stay in L2 anyway, and needs asynchronous copies.
  const bool streams =
      shapes.planes.size * sizeof(float) > setup.card.l2_bytes && setup.card.capability >= 80;
  if (streams && shapes.plane_size() <= kTileSize)
    return streamed_tiles(shapes).noting("streamed_tiles");
  if (shapes.plane_size() <= 2 * kWarpSweep) return lane_groups(shapes).noting("lane_groups");
  return split_planes(shapes).noting("split_planes");
}

const AddVariant variant({.name = "best", .parent = "cub", .change = "picks by shape"}, prepare);

}  // namespace
}  // namespace peak
