// How a tile gets an atom's factors: in float, with the special-function unit, to about 3e-6.
#pragma once

#include "variants/fourier/parts/nufft/bins.hpp"

namespace fourier {

/// A Window times kHeadroom, for powers of two.
struct FloatWindow {
  float rate;
  float shift;
  float pedestal;

  static FloatWindow from(const Window& window) {
    const double rate = window.beta * std::numbers::log2e;
    const auto shift = static_cast<float>(kHeadroomBits - rate);
    // Taken back from the rounded shift, so that the peak is exactly kHeadroom.
    return {kHeadroomBits - shift, shift, std::exp2(shift)};
  }
};

__device__ inline float approximate_sqrt(float value) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

__device__ inline float approximate_exp2(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

/// Positions and distances are in half widths of the window.
struct FastTerms {
  static constexpr int kWidth = kFastWidth;
  /// As many as leave a tile's sums room in registers.
  static constexpr int kBlocksPerMultiprocessor = 4;
  /// Whether tensor cores, which round toward zero, may keep the running sums.
  static constexpr bool kSumsOnTensorCores = true;

  /// Of the cell that is `cell` past a tile's corner.
  __device__ static float position(int, int cell) { return 2.0F / kWidth * cell; }

  /// Of an atom, in a tile whose corner is `corner` cells past its bin's.
  __device__ static float position(int axis, const SortedAtom& atom, int corner) {
    return 2.0F / kWidth * (atom.centre(axis) - corner);
  }

  __device__ static Complex<float> strength(const SortedAtom& atom) { return atom.strength; }

  __device__ static float window(const FloatWindow& shape, float distance) {
    const float root = approximate_sqrt(__saturatef(fmaf(-distance, distance, 1)));
    return approximate_exp2(fmaf(shape.rate, root, shape.shift)) - shape.pedestal;
  }
};

}  // namespace fourier
