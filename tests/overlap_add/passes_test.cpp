// The long transforms, with the CPU standing in for their lanes.
#include "variants/overlap_add/parts/fft/passes.hpp"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "variants/overlap_add/parts/fft/long_plan.hpp"

namespace overlap_add {
namespace {

/// Runs the passes from kSpan down, or undoes them from the last up.
template <int kSpan>
void run_passes(std::vector<Complex>& cells, unsigned lanes, bool backwards) {
  if constexpr (!FftPass<kSpan>::kIsLast) {
    if (backwards) run_passes<kSpan / kRadix>(cells, lanes, true);
  }
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const FftPass<kSpan> pass{lane, cells.data()};
    Complex points[kRadix];
    pass.read(points);
    backwards ? pass.undo(points) : pass.apply(points);
    pass.write(points);
  }
  if constexpr (!FftPass<kSpan>::kIsLast) {
    if (!backwards) run_passes<kSpan / kRadix>(cells, lanes, false);
  }
}

template <int kLength>
void expect_circular_convolution() {
  constexpr int kDelay = kLength / 3, kLanes = kLength / kRadix;
  constexpr Complex kTap{0.6F, -0.8F};
  ladder::Random random(kLength);
  std::vector<Complex> signal(padded(kLength)), filter(signal.size());
  for (Complex& sample : signal) {
    sample = ladder::Complex<double>{random.uniform(-1, 1), random.uniform(-1, 1)}.as<float>();
  }
  filter[padded(kDelay)] = kTap * (1.0F / kLength);

  std::vector<Complex> result = signal;
  run_passes<kLength>(result, kLanes, false);
  run_passes<kLength>(filter, kLanes, false);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = result[i] * filter[i];
  run_passes<kLength>(result, kLanes, true);
  for (int i = 0; i < kLength; ++i) {
    const Complex error = result[padded((i + kDelay) % kLength)] - kTap * signal[padded(i)];
    ASSERT_LT(std::hypot(error.re, error.im), 4e-6) << i << " of " << kLength;
  }
}

TEST(OverlapAddPasses, TurnAProductIntoACircularConvolution) {
  ladder::unrolled<kLongPoints.size()>(
      [](auto i) { expect_circular_convolution<kLongPoints[decltype(i)::value]>(); });
}

TEST(OverlapAddPasses, HaveNoBankConflicts) {
  constexpr unsigned kBanks = 16;  // of eight bytes, for as many lanes at a time
  constexpr int kLength = 1024;
  std::vector<Complex> cells(padded(kLength));
  ladder::unrolled<10>([&](auto power) {
    for (unsigned first = 0; first < kLength / kRadix; first += kBanks) {
      for (int i = 0; i < kRadix; ++i) {
        std::set<std::ptrdiff_t> banks;
        for (unsigned lane = first; lane < first + kBanks; ++lane) {
          const FftPass<2 << decltype(power)::value> pass{lane, cells.data()};
          banks.insert((&pass.cell(i) - cells.data()) % kBanks);
        }
        EXPECT_EQ(banks.size(), kBanks);
      }
    }
  });
}

}  // namespace
}  // namespace overlap_add
