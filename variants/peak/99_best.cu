// Picks the top variant for the shape and the card.
#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/solvers.hpp"
#include "variants/peak/parts/top_variants.cuh"
#include "variants/peak/parts/wide_loads.cuh"

namespace peak {
namespace {

/// What a warp covers with one round of loads.
constexpr int kWarpSweep = kWarpSize * kElementsInFlight;

const AddVariant variant({.name = "best",
                          .parent = "split_planes",
                          .change = "picks by shape",
                          .sources = {"01_cpu_threads.cpp", "02_naive.cu", "10_lane_groups.cu",
                                      "11_streamed_tiles.cu", "12_split_planes.cu",
                                      "parts/lane_groups.cuh", "parts/reduce_warp.cuh",
                                      "parts/wide_loads.cuh"}},
                         best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  // The cores search the planes in less time than the bus would take to carry them.
  if (setup.host_to_host) {
    return cpu_threads(shapes, setup).on_cpu().noting("cpu_threads, on the CPU");
  }
  if (shapes.given) return fit_given();

  // Streaming pays where the planes could not stay in L2 anyway, and needs asynchronous copies.
  const bool streams =
      shapes.planes.size * sizeof(float) > setup.card.l2_bytes && setup.card.capability >= 80;
  if (streams && shapes.plane_size() <= kTileSize)
    return streamed_tiles(shapes).noting("streamed_tiles");
  if (shapes.plane_size() <= 2 * kWarpSweep) return lane_groups(shapes).noting("lane_groups");
  return split_planes(shapes).noting("split_planes");
}

}  // namespace peak
