// Picks the top variant that should be the quickest for the shape and the tolerance.
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"
#include "variants/fourier/parts/solvers.hpp"

namespace fourier {
namespace {

const ladder::AddBest<Args> variant(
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
    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  using ladder::Card;
  ladder::Methods<Args> all = methods_in_double(shapes, setup);
  if (const std::optional<Plan> plan = tensor_plan(shapes)) {
    for (const bool chained : {false, true}) {
      for (const bool staged : {false, true}) {
        const Stages stages{.sort = staged ? staged_sort : direct_sort,
                            .spread = gather,
                            .fft = pruned_fft,
                            .launch = chained ? chained_launch : graph_launch};
        all.push_back({std::string(chained ? "chained" : "graph") +
                           (staged ? "/staged_sort" : "/direct_sort"),
                       [=](const Card& card) {
                         return tensor_microseconds(shapes, *plan, staged, chained, card);
                       },
                       [&, stages] { return nufft_tensor(shapes, setup, stages); }});
      }
    }
  }
  if (const std::optional<AxisPlan> plan = axis_plan(shapes, setup.card)) {
    all.push_back(
        {"one_axis",
         [&, plan](const Card& card) { return one_axis_microseconds(shapes, *plan, card); },
         [&, plan] { return one_axis(shapes, setup, *plan); }});
  }
  return all;
}

}  // namespace fourier
