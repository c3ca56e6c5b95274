// Picks the top variant that should be the quickest for the shape and the tolerance.
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"
#include "variants/fourier/parts/solvers.hpp"

namespace fourier {
namespace {

/// Blocks that are launched early only get in the way of long kernels, and of a sort in one move.
bool is_worth_chaining(const Args& shapes, const Plan& plan, bool staged) {
  constexpr std::int64_t kManyAtoms = 4'000'000;
  return shapes.atoms < kManyAtoms && !(staged && volume(bins_of(plan.fine)) <= kOneMoveBins);
}

#ifdef LADDER_CUFINUFFT
constexpr auto kPeer = "cufinufft";
#else
constexpr auto kPeer = "cublas";
#endif

const AddVariant variant(
    {.name = "best", .parent = kPeer, .change = "picks by shape and tolerance", .cost = exact_cost},
    best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  std::vector<Method> methods = methods_in_double(shapes, setup);
  if (const std::optional<Plan> plan = tensor_plan(shapes)) {
    for (const bool staged : {false, true}) {
      const TensorOptions options{.staged_sort = staged,
                                  .chained = is_worth_chaining(shapes, *plan, staged)};
      methods.push_back({tensor_microseconds(shapes, *plan, staged, setup.card),
                         [&, options] { return nufft_tensor(shapes, setup, options); }});
    }
  }
  if (const std::optional<AxisPlan> plan = axis_plan(shapes, setup.card)) {
    methods.push_back({one_axis_microseconds(shapes, *plan, setup.card),
                       [&, plan] { return one_axis(shapes, setup, *plan).noting("one_axis"); }});
  }
  return quickest(methods);
}

}  // namespace fourier
