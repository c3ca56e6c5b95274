// FastTerms with ten times the accuracy, still in float, for about half as much time again.
#pragma once

#include "variants/fourier/parts/nufft/fast_terms.cuh"

namespace fourier {

struct PreciseTerms {
  static constexpr int kWidth = kPreciseWidth;
  static constexpr int kBlocksPerMultiprocessor = 3;
  static constexpr bool kSumsOnTensorCores = false;

  /// A SortedAtom has no room for the finer bits of its place, so its strength is in polar form:
  /// a size of 28 bits, which is a float with a short exponent, and then 24 bits of phase.
  /// `weight` is from -1 to 1.
  __device__ static SortedAtom pack(const Location& location, double turns, float weight) {
    const auto phase =
        static_cast<unsigned>(llrint((fold(turns) + (weight < 0 ? 0.5 : 0)) * 0x1p24));
    const unsigned size =
        isfinite(turns) ? min(__float_as_uint(fabsf(weight) * kShrink), kSizeMask) : kSizeMask;
    return location.atom({__uint_as_float(location.finer << 28 | size),
                          __uint_as_float(phase << 8 | location.finer >> kFinerBits)});
  }

  __device__ static float size(const SortedAtom& atom) {
    const unsigned bits = __float_as_uint(atom.strength.re) & kSizeMask;
    return bits == kSizeMask ? NAN : __uint_as_float(bits) * (kHeadroom / kShrink);
  }

  __device__ static Complex<float> strength(const SortedAtom& atom) {
    Complex<float> unit;
    sincospif((__float_as_int(atom.strength.im) & ~0xff) * 0x1p-31F, &unit.im, &unit.re);
    return unit * size(atom);
  }

  /// They count from the middle of the tile, which keeps them small enough to be exact.
  __device__ static float position(int axis, int cell) {
    return 2.0F / kWidth * (cell - middle(axis));
  }

  __device__ static float position(int axis, const SortedAtom& atom, int corner) {
    constexpr int kCell = 1 << (kFractionBits + kFinerBits), kLead = window_lead(kWidth);
    const unsigned finer = __funnelshift_l(__float_as_uint(atom.strength.re),
                                           __float_as_uint(atom.strength.im), kFinerBits);
    const int place = atom.place(axis) << kFinerBits | finer >> kFinerBits * axis & 0xf;
    return 2.0F / kWidth / kCell * (place + (kLead - corner - middle(axis)) * kCell);
  }

  /// root - 1 would cancel, so the exponent is -square / (1 + root).
  __device__ static float window(const FloatWindow& shape, float distance) {
    const float square = __saturatef(distance * distance);
    const float exponent = __fdividef(-shape.rate * square, 1 + approximate_sqrt(1 - square));
    return fmaf(kHeadroom, approximate_exp2(exponent), -shape.pedestal);
  }

 private:
  /// It clears the top of a float's exponent.
  static constexpr float kShrink = 0x1p-96F;
  /// All ones stand for a term that is not finite.
  static constexpr unsigned kSizeMask = (1U << 28) - 1;

  __device__ static int middle(int axis) { return axis == 0 ? kBinSide - 1 : kBinSide / 2; }
};

/// Calls `body` with the terms of `plan`.
template <class Body>
auto with_terms(const Plan& plan, const Body& body) {
  return plan.width() == kPreciseWidth ? body(PreciseTerms{}) : body(FastTerms{});
}

}  // namespace fourier
