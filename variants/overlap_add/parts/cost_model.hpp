// How long each top variant will take, estimated from its grid and its traffic. That is how `best`
// picks a variant, and how `fitted_tile` and `long_segments` pick their own settings.
#pragma once

#include <vector>

#include "variants/overlap_add/parts/fft/long_plan.hpp"
#include "variants/overlap_add/parts/tiling.hpp"

namespace overlap_add {

template <class Choice>
struct Estimate {
  Choice choice;
  double microseconds;
};

/// The variants that have nothing to choose.
enum class Method { warp_reduction, fused_fft, kept_spectra, shared_spectra, resident_filters };

double estimate(const Sizes& sizes, const ladder::Card& card, Method method);
double estimate(const Sizes& sizes, const ladder::Card& card, const Tiling& tiling);
double estimate(const Sizes& sizes, const ladder::Card& card, const LongPlan& plan);

/// Each of these gives the choices that the card can run and that are accurate enough, the fastest
/// first. There is always a method.
std::vector<Estimate<Method>> rank_methods(const Sizes& sizes, const ladder::Card& card);
std::vector<Estimate<Tiling>> rank_tilings(const Sizes& sizes, const ladder::Card& card);
std::vector<Estimate<LongPlan>> rank_long_plans(const Sizes& sizes, const ladder::Card& card);

}  // namespace overlap_add
