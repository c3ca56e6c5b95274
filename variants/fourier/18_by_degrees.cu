// Where its plan is not accurate enough, for a tight tolerance or for strong Bragg peaks, `chained`
// goes straight to double, at over ten times the time. Here accuracy rises by degrees: a finer
// grid, then a wider window with precise terms (parts/nufft/precise_terms.cuh), and only then
// double. Watch: the time on `bragg`, and with --set tolerance=1e-6.
#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

/// The method that it picks is checked in its turn, and may fall back again.
Launcher next_degree(const Args& shapes, const ladder::Setup& setup, double pile_up) {
  // The meter samples, and the next atoms may pile up a little more.
  constexpr double kMargin = 1.3;
  ladder::Methods<Args> methods = methods_in_double(shapes, setup);
  add_methods_in_float(shapes, setup, kMargin * pile_up, methods);
  return quickest(methods, setup);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  ladder::Methods<Args> methods;
  add_methods_in_float(shapes, setup, 0, methods);
  if (methods.empty())
    throw ladder::Unsupported("float32 cannot meet this tolerance for so many atoms");
  return quickest(methods, setup);
}

const AddVariant variant({.name = "by_degrees",
                          .parent = "chained",
                          .change = "the grid, the window and the precision rise by degrees",
                          .cost = exact_cost,
                          .sources = with_pipeline({"09_tensor_scatter.cu", "10_tensor_gather.cu",
                                                    "11_pruned_fft.cu", "12_staged_sort.cu",
                                                    "13_graph.cu", "14_chained.cu",
                                                    "parts/nufft/precise_terms.cuh"})},
                         prepare);

}  // namespace

void add_methods_in_float(const Args& shapes, const ladder::Setup& setup, double pile_up,
                          ladder::Methods<Args>& methods) {
  for (const int width : {kFastWidth, kPreciseWidth}) {
    const std::optional<Plan> plan = tensor_plan(shapes, width, pile_up);
    if (!plan) continue;
    for (const bool chained : {false, true}) {
      for (const bool staged : {false, true}) {
        const Stages stages{.sort = staged ? staged_sort : direct_sort,
                            .spread = gather,
                            .fft = pruned_fft,
                            .launch = chained ? chained_launch : graph_launch,
                            .fall_back = next_degree};
        methods.push_back(
            {std::string(width == kPreciseWidth ? "by_degrees/" : "") +
                 (chained ? "chained" : "graph") + (staged ? "/staged_sort" : "/direct_sort"),
             [=](const ladder::Card& card) {
               return tensor_microseconds(shapes, *plan, staged, chained, card);
             },
             [&, stages, plan] { return nufft_tensor(shapes, setup, stages, *plan); }});
      }
    }
  }
}

}  // namespace fourier
