// Picks the top variant for where the result is wanted, and for the size.
#include "variants/teukolsky/parts/solvers.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

const ladder::AddCosts costs(
#include "costs.inc"
);

const ladder::AddBest<Args> variant(
    {.name = "best",
     .parent = "flat_tiles",
     .change = "picks by destination and size",
     .sources = {"01_cpu_threads.cpp", "10_kernel_loop.cu", "12_separable.cu",
                 "13_register_tile.cu", "14_flat_tiles.cu", "parts/tiles.hpp", "parts/device.cuh",
                 "parts/factors.hpp", "parts/strips.hpp", "parts/vector_exp.hpp"}},
    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  using ladder::streaming_estimate;
  return {
      {"kernel_loop",
       streaming_estimate("teukolsky.kernel_loop", kernel_loop_work(shapes, setup.card)),
       [&] { return kernel_loop(shapes, setup.card); }},
      {"separable", streaming_estimate("teukolsky.separable", separable_work(shapes)),
       [&] { return separable(shapes); }},
      {"register_tile", streaming_estimate("teukolsky.register_tile", register_tile_work(shapes)),
       [&] { return register_tile(shapes); }},
      {"flat_tiles", streaming_estimate("teukolsky.flat_tiles", flat_tiles_work(shapes)),
       [&] { return flat_tiles(shapes); }}};
}

}  // namespace teukolsky
