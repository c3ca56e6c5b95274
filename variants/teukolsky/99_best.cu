// Picks the top variant for where the result is wanted, and for the size.
#include "variants/teukolsky/parts/kernel_loop.cuh"
#include "variants/teukolsky/parts/solvers.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

const AddVariant variant({.name = "best",
                          .parent = "flat_tiles",
                          .change = "picks by destination and size",
                          .sources = {"01_cpu_threads.cpp", "10_kernel_loop.cu", "14_flat_tiles.cu",
                                      "parts/device.cuh", "parts/factors.hpp", "parts/strips.hpp",
                                      "parts/vector_exp.hpp"}},
                         best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  // A small call is done on the CPU before a launch would be. In a large one a point is 16 bytes
  // for ten operations, which the cores make faster than the bus could bring them.
  if (setup.host_to_host) {
    return cpu_threads(shapes, setup).on_cpu().noting("cpu_threads, on the CPU");
  }
  // While the card has a thread for every point, tables would only add a launch.
  const std::int64_t blocks = shapes.steps * ladder::ceil_div(shapes.points_per_step(), kBlock);
  if (blocks <= kBlocksPerMultiprocessor * setup.card.multiprocessors) {
    return kernel_loop(shapes, setup.card).noting("kernel_loop");
  }
  return flat_tiles(shapes).noting("flat_tiles");
}

}  // namespace teukolsky
