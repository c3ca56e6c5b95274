// The time loop of the CPU variants.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

/// One step, from `now` to `next`. Both hold the rise above `base`.
struct CpuStep {
  Grid grid;
  const std::uint8_t* labels;
  const float* heat;
  float* now;
  float* next;
  const float* base;
  /// A voxel whose rise is no more than this cannot be the hottest so far.
  float margin;
};

/// `step` returns the highest temperature that it makes, or less if that is within the margin.
Launcher run_on_cpu(const Args& shapes, const ladder::Setup& setup, bool parallel,
                    std::function<float(const CpuStep&)> step);

}  // namespace bioheat
