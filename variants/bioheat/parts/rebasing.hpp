// How a run keeps its small increments.
//
// Float32 drops an increment under half an ulp of what it is added to, so a run that steps the
// temperature stalls. The equation is linear: the rise from any base temperature obeys it too, with
// the base's own imbalance of power for a source. So a run steps only the rise from its start, and
// a long run folds that into the base before it grows.
#pragma once

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

/// The roundings of this many steps add up to a quarter of the check's 1e-4 at most.
inline constexpr int kStepsPerBase = 384;

inline bool is_long(const Args& shapes) { return shapes.steps > kStepsPerBase; }

/// Leaves in `change` what `base` is too coarse to take.
LADDER_HOST_DEVICE inline void fold(float& base, float& change) {
  const double sum = double{base} + change;
  base = static_cast<float>(sum);
  change = static_cast<float>(sum - base);
}

/// The power into a voxel, in double precision: near a steady state its terms all but cancel.
struct PowerBalance {
  LADDER_HOST_DEVICE float imbalance(const Stencil<float>& temperature,
                                     const Stencil<std::uint8_t>& labels, float source,
                                     float sink) const {
    const double own = temperature.centre;
    const auto inflow = [&](float other, int label) {
      return faces[labels.centre * count + label] * (other - own);
    };
    double power = double{source} - sink - coolings[labels.centre] * (own - blood);
    for (int axis = 0; axis < 3; ++axis) {
      power += weights[axis] * (inflow(temperature.before[axis], labels.before[axis]) +
                                inflow(temperature.after[axis], labels.after[axis]));
    }
    return static_cast<float>(power);
  }

  int count;
  /// As in Tables and Response.
  const double* faces;
  const double* coolings;
  /// 1 / h² for each axis.
  double weights[3];
  double blood;
};

}  // namespace bioheat
