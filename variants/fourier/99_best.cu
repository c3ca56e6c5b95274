// Picks the top variant that should be the quickest for the shape and the tolerance.
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/pipeline.cuh"
#include "variants/fourier/parts/solvers.hpp"

namespace fourier {
namespace {

const ladder::AddBest<Args> variant(
    {.name = "best",
     .parent = "by_degrees",
     .change = "picks by shape and tolerance",
     .cost = exact_cost,
     .sources = with_pipeline(
         {"08_nufft_atomics.cu", "09_tensor_scatter.cu", "10_tensor_gather.cu", "11_pruned_fft.cu",
          "12_staged_sort.cu", "13_graph.cu", "14_chained.cu", "15_tensor_product.cu",
          "16_sorted_double.cu", "17_one_axis.cu", "18_by_degrees.cu",
          "parts/nufft/precise_terms.cuh", "parts/double_mma.cuh", "parts/nufft/binning.hpp",
          "parts/product/axis_plan.cpp", "parts/product/patch_sum.cuh", "parts/product/tiling.cpp",
          "parts/product/tiling.hpp"})},
    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  using ladder::Card;
  ladder::Methods<Args> all = methods_in_double(shapes, setup);
  add_methods_in_float(shapes, setup, 0, all);
  if (const std::optional<AxisPlan> plan = axis_plan(shapes, setup.card)) {
    all.push_back(
        {"one_axis",
         [&, plan](const Card& card) { return one_axis_microseconds(shapes, *plan, card); },
         [&, plan] { return one_axis(shapes, setup, *plan); }});
  }
  return all;
}

}  // namespace fourier
