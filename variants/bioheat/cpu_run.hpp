// The time loop of the CPU variants.
#pragma once

#include <algorithm>
#include <cmath>

#include "variants/bioheat/bioheat.hpp"

namespace bioheat {

/// One step, from `now` to `next`. Both hold the rise above blood.
struct CpuStep {
  Grid grid;
  const std::uint8_t* labels;
  const float* heat;
  float* now;
  float* next;
};

/// `step` takes a CpuStep and returns the highest rise that it wrote.
template <class Step>
Launcher run_on_cpu(const Args& shapes, const ladder::Setup& setup, bool parallel, Step step) {
  const std::int64_t size = shapes.grid.size();
  return [=, progress = setup.progress, step = std::move(step),
          scratch = ladder::Array(ladder::type_of<float>, {2, size})](const Args& args, Stream) {
    float *now = args.temperature, *next = scratch.view<float>().data, *heat = next + size;
    float hottest = -INFINITY;
#pragma omp parallel for simd reduction(max : hottest) if (parallel : parallel)
    for (std::int64_t i = 0; i < size; ++i) {
      now[i] = args.start[i] - args.blood;
      heat[i] = args.source[i] - args.sink[i];
      hottest = std::max(hottest, now[i]);
    }
    for (std::int64_t done = 1; done <= args.steps; ++done) {
      hottest = std::max(hottest, step(CpuStep{args.grid, args.labels, heat, now, next}));
      std::swap(now, next);
      if (progress) progress(static_cast<double>(done) / static_cast<double>(args.steps));
    }
#pragma omp parallel for if (parallel)
    for (std::int64_t i = 0; i < size; ++i) args.temperature[i] = now[i] + args.blood;
    *args.hottest = hottest + args.blood;
  };
}

/// Updates every voxel in turn, and returns the highest rise.
inline float step_serially(const CpuStep& step, const Tables& tables) {
  const Grid& grid = step.grid;
  float hottest = -INFINITY;
  for (int z = 0; z < grid.nz; ++z) {
    for (int y = 0; y < grid.ny; ++y) {
      for (int x = 0; x < grid.nx; ++x) {
        const std::int64_t i = grid.at(x, y, z);
        step.next[i] = advance(gather(step.now, grid, x, y, z), step.heat[i],
                               tables.look_up(gather(step.labels, grid, x, y, z)), tables.weights);
        hottest = std::max(hottest, step.next[i]);
      }
    }
  }
  return hottest;
}

}  // namespace bioheat
