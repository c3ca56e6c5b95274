// On small cases the kernels of `staged_sort` are done sooner than the host can launch them. Here
// they are replayed as one graph. Watch: the gap between the wall and device clocks.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {.chained = false});
}

const AddVariant variant({.name = "graph",
                          .parent = "staged_sort",
                          .change = "the kernels are replayed as one graph",
                          .contender = true,
                          .cost = exact_cost},
                         prepare);

}  // namespace
}  // namespace fourier
