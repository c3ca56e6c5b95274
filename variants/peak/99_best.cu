// Picks the top variant for the shape and the card.
#include "variants/peak/top_variants.cuh"
#include "variants/peak/warp_search.cuh"

namespace peak {
namespace {

/// What a warp covers with one round of loads.
constexpr int kWarpSweep = kWarpSize * kElementsInFlight;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return Launcher(fit_given).noting("the fit alone");

  // A warp may take several rounds over its plane only if there are warps enough to fill the card.
  const bool many_planes = shapes.count >= 64 * setup.card.multiprocessors;
  if (shapes.plane_size() <= (many_planes ? 4 : 2) * kWarpSweep) {
    return lane_groups(shapes).noting("lane_groups");
  }
  return split_planes(shapes).noting("split_planes");
}

const AddVariant variant({.name = "best", .parent = "cub", .change = "picks by shape"}, prepare);

}  // namespace
}  // namespace peak
