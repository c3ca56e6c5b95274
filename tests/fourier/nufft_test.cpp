// The parts of the GPU's NUFFT that also run on the host: its line FFT, its bins and its planning.
#include <gtest/gtest.h>

#include <complex>

#include "variants/fourier/nufft/bins.hpp"
#include "variants/fourier/nufft/line_fft.hpp"
#include "variants/fourier/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

/// Runs the threads of one line in turn, in place.
void transform_line(Radices radices, int kept, std::vector<Complex<float>>& line) {
  const std::vector<Complex<float>> twiddles = make_twiddles(radices);
  const std::vector<float> corrections(kept, 2);
  const LineFft fft{radices, kept, twiddles.data()};
  std::vector<Complex<float>> exchange(fft.exchange_size());
  for (int thread = 0; thread < radices.second; ++thread) {
    fft.first_round(thread, line, {exchange.data(), 1});
  }
  for (int thread = 0; thread < radices.second; ++thread) {
    fft.second_round(thread, {exchange.data(), 1}, {line.data(), 1}, corrections.data(), 0.5);
  }
}

TEST(FourierLineFft, MatchesTheDefinitionAtEveryLengthItServes) {
  ladder::Random random(1);
  int served = 0;
  for (int length = kBinSide; length <= kMaxRadix * kMaxRadix; length += kBinSide) {
    const std::optional<Radices> radices = split_length(length);
    if (!radices) continue;
    ++served;
    std::vector<Complex<float>> input(length);
    for (auto& value : input) value = Complex<double>{random.normal(), random.normal()}.as<float>();
    const auto kept = static_cast<int>(random.integer(length / 2, length));
    std::vector<Complex<float>> line = input;
    transform_line(*radices, kept, line);
    for (int i = 0; i < kept; ++i) {
      const int frequency = i - kept / 2;
      Complex<double> miss = line[i].as<double>() * -1.0;
      for (int j = 0; j < length; ++j) {
        miss.add_product(input[j].as<double>(), phasor<double>(1.0 * frequency * j / length));
      }
      ASSERT_LT(std::hypot(miss.re, miss.im), 2e-6 * std::sqrt(length)) << length << " at " << i;
    }
  }
  EXPECT_GT(served, 20);
}

TEST(FourierBins, AnAtomIsFoundAgainWhereItWas) {
  const Index fine{8, 144, 4096};
  ladder::Random random(2);
  std::vector<double> turns = {-0.5, 0.5, 0, 2.5 / 8, 2.5 / 144 - 1e-15, 2.5 / 4096 - 1e-12};
  while (turns.size() < 1000) turns.push_back(random.uniform(-0.5, 0.5));
  for (const double turn : turns) {
    const Location location = locate({.step = {turn, turn, turn}}, fine);
    const SortedAtom atom = location.atom({});
    for (int axis = 0; axis < kAxes; ++axis) {
      ASSERT_GE(location.bin[axis], 0);
      ASSERT_LT(location.bin[axis], bins_of(fine)[axis]);
      const double cell = 1.0 * kBinSide * location.bin[axis] + atom.centre(axis);
      EXPECT_NEAR(fold(cell / fine[axis] - turn) * fine[axis], 0, 2e-6);
      EXPECT_NEAR(atom.centre(axis), atom.cell(axis) + 3, 0.5);
    }
  }
}

TEST(FourierPlan, TighterTolerancesGetFinerGridsUntilFloatGivesOut) {
  Args shapes{.atoms = 100'000, .grid = {100, 37, 1}};
  std::int64_t cells = 0;
  for (const double tolerance : {1e-2, 1e-4, 3e-5}) {
    shapes.tolerance = tolerance;
    const Plan plan = tensor_plan(shapes).value_or(Plan{});
    EXPECT_GT(volume(plan.fine), cells) << tolerance;
    EXPECT_EQ(volume(bins_of(plan.fine)) * kBinSide * kBinSide * kBinSide, volume(plan.fine));
    cells = volume(plan.fine);
  }
  shapes.tolerance = 1e-6;
  EXPECT_FALSE(tensor_plan(shapes));
}

}  // namespace
}  // namespace fourier
