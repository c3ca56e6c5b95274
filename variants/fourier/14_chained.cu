// Even in a graph, a kernel is not set up until the one before has ended. Here each is launched
// early and waits on the card. See ladder/chain.cuh. Watch: the wall clock on small cases.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {});
}

const AddVariant variant({.name = "chained",
                          .parent = "graph",
                          .change = "each kernel is launched before the last ends",
                          .contender = true,
                          .cost = exact_cost},
                         prepare);

}  // namespace
}  // namespace fourier
