// Picks the top variant for the size and the tolerance.
#include "variants/fourier/solvers.hpp"
#include "variants/fourier/top_variants.cuh"

namespace fourier {
namespace {

/// With fewer atoms, the direct sort is done before the staged one has got going.
constexpr std::int64_t kFewAtoms = 400'000;
/// With more, the kernels are so long that blocks launched early only get in the way.
constexpr std::int64_t kManyAtoms = 4'000'000;

#ifdef LADDER_CUFINUFFT
constexpr auto kPeer = "cufinufft";
#else
constexpr auto kPeer = "cublas";
#endif

const AddVariant variant(
    {.name = "best", .parent = kPeer, .change = "picks by size and tolerance", .cost = exact_cost},
    best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  try {
    return nufft_tensor(
        shapes, setup,
        {.staged_sort = shapes.atoms > kFewAtoms, .chained = shapes.atoms < kManyAtoms});
  } catch (const ladder::Unsupported&) {
    return nufft_atomics(shapes, setup).noting("nufft_atomics");
  }
}

}  // namespace fourier
