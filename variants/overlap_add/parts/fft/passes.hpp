// An FFT of any power of two, in place: each of its *lanes* holds sixteen points in registers, and
// between two passes the lanes exchange them through shared memory. The spectrum comes out in
// digit-reversed order; only products use it, and they do not mind.
#pragma once

#include <cmath>
#include <numbers>

#include "variants/overlap_add/parts/fft/transform.hpp"

namespace overlap_add {

/// Where a point lies in shared memory. The gaps keep every pass free of bank conflicts.
LADDER_HOST_DEVICE constexpr int padded(int point) { return point + point / kRadix; }

/// Splits transforms of kSpan points into sixteen shorter ones each. The last pass, of sixteen
/// points or fewer, does its transforms whole.
template <int kSpan>
struct FftPass {
  static constexpr bool kIsLast = kSpan <= kRadix;
  /// How far apart a lane's points are.
  static constexpr int kStride = kIsLast ? 1 : kSpan / kRadix;

  unsigned lane;
  Complex* cells;

  LADDER_HOST_DEVICE Complex& cell(int i) const {
    return cells[padded(lane / kStride * kStride * kRadix + lane % kStride) + padded(i * kStride)];
  }
  LADDER_HOST_DEVICE void read(Complex (&points)[kRadix]) const {
    for (int i = 0; i < kRadix; ++i) points[i] = cell(i);
  }
  LADDER_HOST_DEVICE void write(const Complex (&points)[kRadix]) const {
    for (int i = 0; i < kRadix; ++i) cell(i) = points[i];
  }

  LADDER_HOST_DEVICE void apply(Complex (&points)[kRadix]) const {
    butterflies(points);
    twiddle(points);
  }

  /// Takes the same steps backwards, between two conjugations. The result is not scaled.
  LADDER_HOST_DEVICE void undo(Complex (&points)[kRadix]) const {
    for (Complex& point : points) point.im = -point.im;
    twiddle(points);
    butterflies(points);
    for (Complex& point : points) point.im = -point.im;
  }

 private:
  static LADDER_HOST_DEVICE void butterflies(Complex (&points)[kRadix]) {
    constexpr int kLength = kIsLast ? kSpan : kRadix;
    ladder::unrolled<kRadix / kLength>([&](auto which) {
      Complex part[kLength];
      for (int i = 0; i < kLength; ++i) part[i] = points[which.value * kLength + i];
      ladder::small_dft(part);
      for (int i = 0; i < kLength; ++i) points[which.value * kLength + i] = part[i];
    });
  }

  /// A table of twiddles would be as much to read as the signal, so they are made as powers of one.
  LADDER_HOST_DEVICE void twiddle(Complex (&points)[kRadix]) const {
    if constexpr (!kIsLast) {
      const float half_turns = 2.0F / kSpan * static_cast<float>(lane % kStride);
      Complex powers[kRadix];
#ifdef __CUDA_ARCH__
      sincospif(half_turns, &powers[1].im, &powers[1].re);
#else
      const float angle = std::numbers::pi_v<float> * half_turns;
      powers[1] = {std::cos(angle), std::sin(angle)};
#endif
      for (int i = 2; i < kRadix; ++i) powers[i] = powers[i / 2] * powers[i - i / 2];
      for (int i = 1; i < kRadix; ++i) points[i] = points[i] * powers[i];
    }
  }
};

}  // namespace overlap_add
