// Picks the top variant that the cost model expects to be fastest, for the shape and the card.
#include "variants/overlap_add/parts/solvers.hpp"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

using ladder::Card;

std::string name_of(Method method) {
  constexpr const char* kNames[] = {"warp_reduction", "fused_fft", "kept_spectra", "shared_spectra",
                                    "resident_filters"};
  return kNames[static_cast<int>(method)];
}

std::string name_of(const Tiling& tiling) {
  return "fitted_tile/" + std::to_string(tiling.patch.channels) + "x" +
         std::to_string(tiling.patch.frames) + "/" + std::to_string(tiling.slices);
}

std::string name_of(const LongPlan& plan) {
  return "long_segments/" + std::to_string(plan.points) + "/" + std::to_string(plan.tile.branches) +
         (plan.whole_channels ? "/whole_channels" : "/usual");
}

Launcher prepare(const Args& shapes, const Card& card, Method method) {
  switch (method) {
    case Method::fused_fft:
      return fused_fft(shapes);
    case Method::kept_spectra:
      return kept_spectra(shapes, card);
    case Method::shared_spectra:
      return shared_spectra(shapes);
    case Method::resident_filters:
      return resident_filters(shapes, card);
    default:
      return warp_reduction(shapes);
  }
}

Launcher prepare(const Args& shapes, const Card&, const Tiling& tiling) {
  return fitted_tile(shapes, tiling);
}

Launcher prepare(const Args& shapes, const Card& card, const LongPlan& plan) {
  return long_segments(shapes, card, plan);
}

template <class Choice>
void offer(const std::vector<Estimate<Choice>>& choices, const Args& shapes, const Card& card,
           ladder::Methods<Args>& all) {
  for (const Estimate<Choice>& ranked : choices) {
    const Choice choice = ranked.choice;
    all.push_back(
        {name_of(choice),
         [&shapes, choice](const Card& fitted) { return estimate(shapes, fitted, choice); },
         [&, choice] { return prepare(shapes, card, choice); }});
  }
}

const ladder::AddBest<Args> variant(
    {.name = "best",
     .parent = "long_segments",
     .change = "picks by shape",
     .sources = with_fused_fft({"09_warp_reduction.cu", "10_fused_fft.cu", "11_kept_spectra.cu",
                                "12_shared_spectra.cu", "13_resident_filters.cu",
                                "14_fitted_tile.cu", "15_long_segments.cu",
                                "parts/fft/long_plan.hpp", "parts/fft/passes.hpp",
                                "parts/shuffle_sum.cuh", "parts/tiling.hpp"})},
    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  ladder::Methods<Args> all;
  offer(rank_tilings(shapes, setup.card), shapes, setup.card, all);
  offer(rank_methods(shapes, setup.card), shapes, setup.card, all);
  offer(rank_long_plans(shapes, setup.card), shapes, setup.card, all);
  return all;
}

}  // namespace overlap_add
