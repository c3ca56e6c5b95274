// Picks the top variant that the cost model expects to be fastest, for the shape and the card.
#include <cmath>

#include "variants/overlap_add/parts/solvers.hpp"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

Launcher prepare_method(Method method, const Args& shapes, const ladder::Card& card) {
  switch (method) {
    case Method::fused_fft:
      return fused_fft(shapes).noting("fused_fft");
    case Method::kept_spectra:
      return kept_spectra(shapes, card).noting("kept_spectra");
    case Method::shared_spectra:
      return shared_spectra(shapes).noting("shared_spectra");
    case Method::resident_filters:
      return resident_filters(shapes, card).noting("resident_filters");
    default:
      return warp_reduction(shapes).noting("warp_reduction");
  }
}

template <class Choice>
double least_time(const std::vector<Estimate<Choice>>& ranked) {
  return ranked.empty() ? INFINITY : ranked.front().microseconds;
}

const AddVariant variant(
    {.name = "best",
     .parent = "long_segments",
     .change = "picks by shape",
     .sources = with_fused_fft({"09_warp_reduction.cu", "10_fused_fft.cu", "11_kept_spectra.cu",
                                "12_shared_spectra.cu", "13_resident_filters.cu",
                                "14_fitted_tile.cu", "15_long_segments.cu",
                                "parts/fft/long_plan.hpp", "parts/fft/passes.hpp",
                                "parts/shuffle_sum.cuh", "parts/tiling.hpp"})},
    best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  const ladder::Card& card = setup.card;
  auto methods = rank_methods(shapes, card);
  std::erase_if(methods, [&](const Estimate<Method>& method) {
    return method.choice == Method::resident_filters && !can_hold_filters(card);
  });
  const auto tilings = rank_tilings(shapes, card);
  const auto plans = rank_long_plans(shapes, card);

  if (least_time(tilings) <= std::min(least_time(methods), least_time(plans))) {
    return fitted_tile(shapes, tilings.front().choice).noting("fitted_tile");
  }
  if (least_time(plans) < least_time(methods)) {
    return long_segments(shapes, card, plans.front().choice).noting("long_segments");
  }
  return prepare_method(methods.front().choice, shapes, card);
}

}  // namespace overlap_add
