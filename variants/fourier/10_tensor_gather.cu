// Where atoms are few, `tensor_scatter` still adds a whole tile for each handful. Here a warp owns
// its cells and collects the atoms that reach them, so only crowded bins need atomics.
// See nufft/gather_tiles.cu. Watch: instructions and DRAM bytes.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup,
                      {.pruned_fft = false,
                       .staged_sort = false,
                       .graph = false,
                       .chained = false,
                       .crowd = static_cast<int>(setup.knobs.integer("crowd")),
                       .stretch = static_cast<int>(setup.knobs.integer("stretch"))});
}

const AddVariant variant(
    {.name = "tensor_gather",
     .parent = "tensor_scatter",
     .change = "cells gather their atoms, without atomics",
     .techniques = {"on_chip"},
     .knobs = {{.name = "crowd",
                .value = 0,
                .help = "atoms in a bin above which it is scattered; 0 picks by shape",
                .minimum = 0,
                .maximum = 1024},
               {.name = "stretch",
                .value = 0,
                .help = "bins for each warp; 0 picks by shape",
                .minimum = 0,
                .maximum = 1024}},
     .cost = exact_cost},
    prepare);

}  // namespace
}  // namespace fourier
