// A 256-point FFT as 16 x 16: sixteen threads do two rounds of 16-point DFTs in registers, and
// exchange once, in place, through shared memory. A spectrum stays transposed, with frequency
// 16 * column + row at (row, column); only products use it, and they do not mind.
#pragma once

#include "ladder/small_dft.hpp"
#include "variants/overlap_add/parts/fft/segments.hpp"

namespace overlap_add {

inline constexpr int kRadix = 16;
static_assert(kRadix * kRadix == kPoints);

/// One transform's points in shared memory. Sixteen lanes read at a time: eight transforms at two
/// neighbouring rows or columns. The padding puts transforms two banks apart and odd rows one bank
/// on, so neither direction has a conflict.
struct Square {
  Complex cells[kPoints + 2];

  LADDER_HOST_DEVICE Complex& at(int row, int column) {
    return cells[row / 2 * kRadix + row % 2 * (kPoints / 2 + 1) + column];
  }
  LADDER_HOST_DEVICE Complex& at(int point) { return at(point / kRadix, point % kRadix); }
};

/// One of the sixteen threads of a transform. It holds the points lane, lane + 16, and so on.
/// `twiddles[16 i + j]` is exp(2 pi i ij / 256).
struct TransformLane {
  int lane;
  const Complex* twiddles;

  /// The forward transform is the inverse one between two conjugations. The block synchronises
  /// between each start and its finish.
  LADDER_HOST_DEVICE void start_forward(Complex (&points)[kRadix], Square& square) const {
    for (Complex& point : points) point.im = -point.im;
    dft_and_twiddle(points);
    for (int i = 0; i < kRadix; ++i) square.at(i, lane) = points[i];
  }

  LADDER_HOST_DEVICE void finish_forward(Square& square) const {
    Complex points[kRadix];
    for (int i = 0; i < kRadix; ++i) points[i] = square.at(lane, i);
    ladder::small_dft(points);
    for (int i = 0; i < kRadix; ++i) square.at(lane, i) = {points[i].re, -points[i].im};
  }

  LADDER_HOST_DEVICE void start_inverse(Square& square) const {
    Complex points[kRadix];
    for (int i = 0; i < kRadix; ++i) points[i] = square.at(lane, i);
    dft_and_twiddle(points);
    for (int i = 0; i < kRadix; ++i) square.at(lane, i) = points[i];
  }

  LADDER_HOST_DEVICE void finish_inverse(Square& square, Complex (&points)[kRadix]) const {
    for (int i = 0; i < kRadix; ++i) points[i] = square.at(i, lane);
    ladder::small_dft(points);
  }

  LADDER_HOST_DEVICE void dft_and_twiddle(Complex (&points)[kRadix]) const {
    ladder::small_dft(points);
    for (int i = 1; i < kRadix; ++i) points[i] = points[i] * twiddles[i * kRadix + lane];
  }
};

}  // namespace overlap_add
