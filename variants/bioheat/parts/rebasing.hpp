// How a long run keeps its small increments.
//
// Float32 drops an increment under half an ulp of what it is added to, so a run that steps the rise
// stalls short of its steady state. The equation is linear: the change from any base temperature
// obeys it too, with the base's own imbalance of power for a source. So a long run steps only that
// change, and folds it into the base before it grows.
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
  struct Medium {
    double conductivity;
    double cooling;
  };

  LADDER_HOST_DEVICE float imbalance(const Stencil<float>& temperature,
                                     const Stencil<std::uint8_t>& labels, float source,
                                     float sink) const {
    const double own = temperature.centre, k = media[labels.centre].conductivity;
    const auto inflow = [&](float other, int label) {
      const double sum = k + media[label].conductivity;
      return sum == 0 ? 0 : 2 * k * media[label].conductivity / sum * (other - own);
    };
    double power = double{source} - sink - media[labels.centre].cooling * (own - blood);
    for (int axis = 0; axis < 3; ++axis) {
      power += weights[axis] * (inflow(temperature.before[axis], labels.before[axis]) +
                                inflow(temperature.after[axis], labels.after[axis]));
    }
    return static_cast<float>(power);
  }

  const Medium* media;
  /// 1 / h² for each axis.
  double weights[3];
  double blood;
};

}  // namespace bioheat
