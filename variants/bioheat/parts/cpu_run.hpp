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

/// Updates every voxel in turn.
inline float step_serially(const CpuStep& step, const Tables& tables) {
  const Grid& grid = step.grid;
  float hottest = -INFINITY;
  for (int z = 0; z < grid.nz; ++z) {
    for (int y = 0; y < grid.ny; ++y) {
      for (int x = 0; x < grid.nx; ++x) {
        const std::int64_t i = grid.at(x, y, z);
        step.next[i] = advance(gather(step.now, grid, x, y, z), step.heat[i],
                               tables.look_up(gather(step.labels, grid, x, y, z)), tables.weights);
        hottest = std::max(hottest, step.next[i] + (step.base != nullptr ? step.base[i] : 0));
      }
    }
  }
  return hottest;
}

}  // namespace bioheat
