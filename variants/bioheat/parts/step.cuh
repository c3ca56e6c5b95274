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

/// One step, from `now` to `next`. A temperature is their value, plus `offset`, plus `base`. The
/// padding of a row repeats a starting value, so that it never raises `hottest`.
struct Step {
  /// The bits of a `hottest` that loses to any float under the atomics of `report_hottest`.
  static constexpr int kNoneYet = -1;

  Grid grid;
  /// Source less sink, or the imbalance of the base.
  float* heat;
  float* now;
  float* next;
  float* hottest;
  /// A short run has blood's temperature and no base. A long run has 0 and a base.
  float offset;
  float* base;

  __host__ __device__ Step following() const {
    return {grid, heat, next, now, hottest, offset, base};
  }

  __device__ float base_at(std::int64_t i) const { return base != nullptr ? base[i] : 0; }
};

/// Steps for a kernel that keeps the body on the chip throughout, and indexes it as the caller
/// does. A short run is one such kernel, from the inputs to the output.
struct StepsInPlace {
  __device__ bool whole_run() const { return step.base == nullptr; }
  __device__ float rise(std::int64_t i) const { return rises[i] - step.offset; }
  __device__ float heat(std::int64_t i) const { return source[i] - (whole_run() ? sink[i] : 0); }
  __device__ void store(std::int64_t i, float rise) const { step.now[i] = rise + step.offset; }

  /// The inputs, or in a long run `step.now`, `step.heat` and nothing.
  const float* rises;
  const float* source;
  const float* sink;
  Step step;
  int count;
};

}  // namespace bioheat
