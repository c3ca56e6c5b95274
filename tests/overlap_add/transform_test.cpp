// The arithmetic and indexing of the FFT variants, with the CPU standing in for a block's threads.
#include <gtest/gtest.h>

#include <complex>
#include <numbers>
#include <set>

#include "variants/overlap_add/parts/fft/transform.hpp"

namespace overlap_add {
namespace {

using Exact = std::complex<double>;

Exact root(int turn) { return std::polar(1.0, 2 * std::numbers::pi * turn / kPoints); }
Exact exact(Complex value) { return {value.re, value.im}; }

TEST(OverlapAddTransform, GivesTheTransposedSpectrumAndUndoesIt) {
  ladder::Random random(1);
  Complex twiddles[kPoints], signal[kPoints], points[kRadix];
  for (int i = 0; i < kPoints; ++i) {
    const Exact twiddle = root(i / kRadix * (i % kRadix));
    twiddles[i] = ladder::Complex<double>{twiddle.real(), twiddle.imag()}.as<float>();
    signal[i] = ladder::Complex<double>{random.normal(), random.normal()}.as<float>();
  }

  Square square{};
  for (int lane = 0; lane < kRadix; ++lane) {
    for (int i = 0; i < kRadix; ++i) points[i] = signal[lane + kRadix * i];
    TransformLane{lane, twiddles}.start_forward(points, square);
  }
  for (int lane = 0; lane < kRadix; ++lane) TransformLane{lane, twiddles}.finish_forward(square);
  for (int frequency = 0; frequency < kPoints; ++frequency) {
    Exact sum = 0;
    for (int i = 0; i < kPoints; ++i) sum += exact(signal[i]) * root(-i * frequency);
    EXPECT_LT(std::abs(exact(square.at(frequency % kRadix, frequency / kRadix)) - sum), 2e-5);
  }

  for (int lane = 0; lane < kRadix; ++lane) TransformLane{lane, twiddles}.start_inverse(square);
  for (int lane = 0; lane < kRadix; ++lane) {
    TransformLane{lane, twiddles}.finish_inverse(square, points);
    for (int i = 0; i < kRadix; ++i) {
      EXPECT_LT(std::abs(exact(points[i] * (1.0F / kPoints) - signal[lane + kRadix * i])), 2e-6);
    }
  }
}

TEST(OverlapAddTransform, HasNoBankConflicts) {
  constexpr int kBanks = 16;  // of eight bytes
  Square squares[kBanks / 2];
  const auto bank = [&](const Complex& cell) {
    const auto offset = reinterpret_cast<const char*>(&cell) - reinterpret_cast<char*>(squares);
    return offset / sizeof(Complex) % kBanks;
  };
  for (int lane = 0; lane < kRadix; lane += 2) {
    for (int i = 0; i < kRadix; ++i) {
      std::set<std::size_t> by_row, by_column;
      for (Square& square : squares) {
        by_row.insert({bank(square.at(lane, i)), bank(square.at(lane + 1, i))});
        by_column.insert({bank(square.at(i, lane)), bank(square.at(i, lane + 1))});
      }
      EXPECT_EQ(by_row.size(), kBanks);
      EXPECT_EQ(by_column.size(), kBanks);
    }
  }
}

TEST(OverlapAddSegments, CoverEveryFrameAndDelayWithoutWrapping) {
  for (int delays = 1; delays < 3 * kPoints; ++delays) {
    SCOPED_TRACE(delays);
    const Sizes sizes{.sources = 3, .delays = delays, .frames = 5 * delays};
    const Segments segments(sizes);
    EXPECT_EQ(segments.first_frame(0) + segments.overlap, 0);
    EXPECT_GE(segments.first_frame(segments.count - 1) + kPoints, sizes.frames);
    EXPECT_EQ(segments.first_delay(segments.parts - 1), 0);
    int end = delays;
    for (int part = 0; part < segments.parts; ++part) {
      EXPECT_LE(end - segments.first_delay(part), std::min(segments.overlap + 1, kPoints / 2));
      EXPECT_EQ(segments.first_sample(7, part), segments.first_sample(7 + part, 0));
      end = segments.first_delay(part);
    }
  }
}

}  // namespace
}  // namespace overlap_add
