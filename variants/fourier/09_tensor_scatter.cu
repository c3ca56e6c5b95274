// `nufft_atomics` makes an atomic for every cell of every window. Here atoms are sorted, tensor
// cores sum the windows of neighbours in registers, and only those sums are added atomically, in
// float. See nufft/direct_sort.cu, tile_sum.cuh and scatter_pieces.cu. Watch: DRAM bytes.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup,
                      {.gather = false,
                       .pruned_fft = false,
                       .staged_sort = false,
                       .graph = false,
                       .chained = false});
}

const AddVariant variant({.name = "tensor_scatter",
                          .parent = "nufft_atomics",
                          .change = "sorted atoms are summed on tensor cores",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .cost = exact_cost},
                         prepare);

}  // namespace
}  // namespace fourier
