// Picks the top variant that should be the quickest for the shape and the tolerance.
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/stages.cuh"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"
#include "variants/fourier/parts/solvers.hpp"

namespace fourier {
namespace {

/// Blocks that are launched early only get in the way of long kernels, and of a sort in one pass.
bool is_worth_chaining(const Args& shapes, const Plan& plan, bool staged) {
  constexpr std::int64_t kManyAtoms = 4'000'000;
  return shapes.atoms < kManyAtoms && !(staged && volume(bins_of(plan.fine)) <= kOnePassBins);
}

const AddVariant variant(
    {.name = "best",
     .parent = "chained",
     .change = "picks by shape and tolerance",
     .cost = exact_cost,
     .sources = with_pipeline({"08_nufft_atomics.cu", "09_tensor_scatter.cu", "10_tensor_gather.cu",
                               "11_pruned_fft.cu", "12_staged_sort.cu", "13_graph.cu",
                               "14_chained.cu", "15_tensor_product.cu", "16_sorted_double.cu",
                               "17_one_axis.cu", "parts/double_mma.cuh", "parts/nufft/binning.hpp",
                               "parts/product/axis_plan.cpp", "parts/product/patch_sum.cuh",
                               "parts/product/tiling.cpp", "parts/product/tiling.hpp"})},
    best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  std::vector<Method> methods = methods_in_double(shapes, setup);
  if (const std::optional<Plan> plan = tensor_plan(shapes)) {
    for (const bool staged : {false, true}) {
      const Stages stages{
          .sort = staged ? staged_sort : direct_sort,
          .spread = gather,
          .fft = pruned_fft,
          .launch = is_worth_chaining(shapes, *plan, staged) ? chained_launch : graph_launch};
      methods.push_back({tensor_microseconds(shapes, *plan, staged, setup.card),
                         [&, stages] { return nufft_tensor(shapes, setup, stages); }});
    }
  }
  if (const std::optional<AxisPlan> plan = axis_plan(shapes, setup.card)) {
    methods.push_back({one_axis_microseconds(shapes, *plan, setup.card),
                       [&, plan] { return one_axis(shapes, setup, *plan).noting("one_axis"); }});
  }
  return quickest(methods);
}

}  // namespace fourier
