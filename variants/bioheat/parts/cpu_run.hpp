// The time loop of the CPU variants.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

/// One step, from `now` to `next`. Both hold the rise above blood, or in a long run above `base`.
struct CpuStep {
  Grid grid;
  const std::uint8_t* labels;
  const float* heat;
  float* now;
  float* next;
  /// Null in a short run.
  const float* base;
};

/// `step` returns the highest value of `next`, with the base added if there is one.
Launcher run_on_cpu(const Args& shapes, const ladder::Setup& setup, bool parallel,
                    std::function<float(const CpuStep&)> step);

}  // namespace bioheat
