// Chooses the fine grid and the window for a tolerance, from a model of the error.
#pragma once

#include <vector>

#include "variants/fourier/parts/nufft/window.hpp"

namespace fourier {

Plan make_plan(const Index& grid, const Index& fine, int width);

/// For each k along `axis`, the reciprocal of the window's transform. Those along x also divide out
/// a `gain` in the fine grid.
std::vector<double> corrections(const Plan& plan, int axis, double gain = 1);

inline double cells_per_k(const Index& grid, const Index& fine) {
  return static_cast<double>(volume(fine)) / static_cast<double>(volume(grid));
}

/// The least size from `at_least` up that has no prime factor above 5.
int smooth_size(double at_least);

/// The error of a plan as the check measures it. Sums from outside the grid of k alias into it, so
/// the error depends on how strong the atoms' Bragg peaks are: on their *coherence*, the power in
/// peaks over the power in the diffuse background.
struct ErrorModel {
  /// What the diffuse background leaves, spread over all k.
  double diffuse = 0;
  /// The share of a peak that can show at another k, at worst.
  double ghost = 0;

  double at(double coherence) const {
    return std::sqrt(diffuse * diffuse + ghost * ghost * coherence);
  }
};

/// The aliasing of `plan`, and the effect of a relative error of `rounding` in its fine grid.
ErrorModel model_error(const Plan& plan, double rounding = 0);

/// A plan for double precision that meets the tolerance wherever the atoms are, and whose ghosts
/// are no stronger than `ghost_limit`.
Plan exact_plan(const Args& shapes, double ghost_limit = 1);

/// What the time of an exact plan is proportional to.
double exact_cost(const ladder::Parameters& parameters);

}  // namespace fourier
