// Picks the top variant for the shape and the card.
#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/solvers.hpp"
#include "variants/peak/parts/top_variants.cuh"

namespace peak {
namespace {

const ladder::AddCosts costs(
#include "costs.inc"
);

const ladder::AddBest<Args> variant({.name = "best",
                                     .parent = "split_planes",
                                     .change = "picks by shape",
                                     .sources = {"01_cpu_threads.cpp", "02_naive.cu",
                                                 "10_lane_groups.cu", "11_streamed_tiles.cu",
                                                 "12_split_planes.cu", "parts/lane_groups.cuh",
                                                 "parts/reduce_warp.cuh", "parts/wide_loads.cuh"}},
                                    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return {{"fit_given", [](const ladder::Card&) { return 1.0; }, fit_given}};
  using ladder::streaming_estimate;
  ladder::Methods<Args> all = {
      {"lane_groups", streaming_estimate("peak.lane_groups", lane_groups_work(shapes)),
       [&] { return lane_groups(shapes); }},
      {"split_planes", streaming_estimate("peak.split_planes", split_planes_work(shapes)),
       [&] { return split_planes(shapes); }}};
  // Streaming needs asynchronous copies.
  if (shapes.plane_size() <= kTileSize && setup.card.capability >= 80) {
    all.push_back({"streamed_tiles",
                   streaming_estimate("peak.streamed_tiles", streamed_tiles_work(shapes)),
                   [&] { return streamed_tiles(shapes); }});
  }
  return all;
}

}  // namespace peak
