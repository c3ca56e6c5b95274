// What a kernel knows of a time step: its buffers, and loads and stores of four voxels.
#pragma once

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

template <class T>
__device__ Quad<T> load_quad(const T* first) {
  return *reinterpret_cast<const Quad<T>*>(first);
}

/// The compiler may split a plain assignment into four stores.
__device__ inline void store_quad(float* first, const Quad<float>& values) {
  __stwb(reinterpret_cast<float4*>(first), make_float4(values[0], values[1], values[2], values[3]));
}

/// A division would spend several more instructions on its last bit and on subnormals.
__device__ inline float reciprocal(float value) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

__device__ inline float highest(const Quad<float>& quad) {
  return fmaxf(fmaxf(quad[0], quad[1]), fmaxf(quad[2], quad[3]));
}

__device__ inline Quad<float> operator+(const Quad<float>& a, const Quad<float>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

/// One step, from `now` to `next`. A temperature is their value plus `base`. In the padding of a
/// row the base repeats a starting value and the rise stays 0, so that it never raises `hottest`.
struct Step {
  /// The bits of a `hottest` that loses to any float under the atomics of `report_hottest`.
  static constexpr int kNoneYet = -1;

  Grid grid;
  /// The imbalance of the base.
  float* heat;
  float* now;
  float* next;
  float* hottest;
  const float* base;
  /// No voxel's base is above this.
  const float* hottest_base;

  __host__ __device__ Step following() const {
    return {grid, heat, next, now, hottest, base, hottest_base};
  }

  /// A voxel whose rise is no more than this cannot be the hottest, so its base need not be read.
  __device__ float margin() const { return *hottest - *hottest_base; }
};

/// Steps for a kernel that keeps the body on the chip throughout, and indexes it as the caller
/// does. A short run is one such kernel, from the inputs to the output. Its base is the start, and
/// it works out the imbalance itself.
struct StepsInPlace {
  __device__ float rise(std::int64_t i) const { return whole_run ? 0 : step.now[i]; }
  /// In a whole run, conduction and blood are still to be added.
  __device__ float heat(std::int64_t i) const {
    return whole_run ? source[i] - sink[i] : step.heat[i];
  }
  __device__ void store(std::int64_t i, float rise, float base) const {
    step.now[i] = whole_run ? base + rise : rise;
  }

  /// Comes before a barrier across the grid.
  __device__ void clear_hottest() const {
    if (whole_run) *step.hottest = __int_as_float(Step::kNoneYet);
  }

  bool whole_run;
  const float* source;
  const float* sink;
  float blood;
  Step step;
  int count;
};

}  // namespace bioheat
