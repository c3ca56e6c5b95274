// The parts of the GPU's NUFFT that also run on the host: its line FFT, its bins and its planning.
#include <gtest/gtest.h>

#include <complex>

#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/line_fft.hpp"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"
#include "variants/fourier/parts/nufft/window_series.hpp"

namespace fourier {
namespace {

/// Runs the threads of each part of one line in turn, and returns the kept frequencies in order.
std::vector<Complex<float>> transform_line(LineShape shape, int kept,
                                           const std::vector<Complex<float>>& line) {
  const std::vector<Complex<float>> twiddles = make_twiddles(shape.radices);
  LineFft whole{shape.radices, kept, twiddles.data(), shape.parts};
  const std::vector<Complex<float>> shifts = make_shifts(whole);
  whole.shifts = shifts.data();
  const std::vector<float> corrections(kept, 2);
  std::vector<Complex<float>> exchange(whole.exchange_size()), by_part(kept), in_order(kept);
  for (int p = 0; p < shape.parts; ++p) {
    const LineFft fft = whole.part(p);
    for (int thread = 0; thread < shape.radices.second; ++thread) {
      if (shape.parts > 1) {
        fft.first_round<true>(thread, line, {exchange.data(), 1});
      } else {
        fft.first_round<false>(thread, line, {exchange.data(), 1});
      }
    }
    for (int thread = 0; thread < shape.radices.second; ++thread) {
      fft.second_round(thread, {exchange.data(), 1}, {&by_part[whole.place_of(p)], 1},
                       corrections.data(), 0.5);
    }
  }
  for (int i = 0; i < kept; ++i) in_order[i] = by_part[whole.place_of(i)];
  return in_order;
}

TEST(FourierLineFft, MatchesTheDefinitionAtEveryLengthItServes) {
  ladder::Random random(1);
  int served = 0;
  for (int length = kBinSide; length <= kMaxParts * kMaxRadix * kMaxRadix; length += kBinSide) {
    const std::optional<LineShape> shape = shape_line(length);
    if (!shape) continue;
    ++served;
    std::vector<Complex<float>> input(length);
    for (auto& value : input) value = Complex<double>{random.normal(), random.normal()}.as<float>();
    const auto kept = static_cast<int>(random.integer(length / 2, length));
    const std::vector<Complex<float>> line = transform_line(*shape, kept, input);
    // A long line is sampled, from its last frequency down, at a step that meets every part.
    for (int i = kept - 1; i >= 0; i -= shape->parts == 1 ? 1 : 37) {
      const int frequency = i - kept / 2;
      Complex<double> miss = line[i].as<double>() * -1.0;
      for (int j = 0; j < length; ++j) {
        miss.add_product(input[j].as<double>(), phasor<double>(1.0 * frequency * j / length));
      }
      ASSERT_LT(std::hypot(miss.re, miss.im), 2e-6 * std::sqrt(length)) << length << " at " << i;
    }
  }
  EXPECT_GT(served, 40);
}

TEST(FourierWindowSeries, ErrsByLessThanThePlansGhosts) {
  for (int width = 4; width <= kMaxWidth; ++width) {
    for (const int fine : {150, 200}) {
      const Plan plan = make_plan({100, 1, 1}, {fine, 2, 2}, width);
      const double limit = std::max(1e-14, model_error(plan).ghost);
      for (const int axis : {0, 1}) {
        const WindowSeries series(plan.windows[axis]);
        for (int step = 0; step < 1000; ++step) {
          const Span span = plan.span({.step = {step * 0.000'499, step * 0.000'499}}, axis);
          const Taps taps = series(span);
          for (int cell = 0; cell < kMaxWidth; ++cell) {
            ASSERT_NEAR(taps[cell], plan.windows[axis](cell - span.offset), limit) << width;
          }
        }
      }
    }
  }
}

TEST(FourierBins, AnAtomIsFoundAgainWhereItWas) {
  const Index fine{8, 144, 4096};
  ladder::Random random(2);
  std::vector<double> turns = {-0.5, 0.5, 0, 2.5 / 8, 2.5 / 144 - 1e-15, 2.5 / 4096 - 1e-12};
  while (turns.size() < 1000) turns.push_back(random.uniform(-0.5, 0.5));
  for (const double turn : turns) {
    const Location location =
        locate({.step = {turn, turn, turn}}, make_plan({1, 1, 1}, fine, kFastWidth));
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

TEST(FourierPlan, PreciseTermsServeTenTimesTheAccuracyOrAHundredTimesThePileUp) {
  Args shapes{.atoms = 1 << 24, .grid = {256, 256, 256}, .tolerance = 1e-6};
  EXPECT_TRUE(tensor_plan(shapes, kPreciseWidth));
  shapes.tolerance = 1e-4;
  EXPECT_TRUE(tensor_plan(shapes, kFastWidth, 50));
  EXPECT_FALSE(tensor_plan(shapes, kFastWidth, 5000));
  EXPECT_TRUE(tensor_plan(shapes, kPreciseWidth, 5000));
  EXPECT_FALSE(tensor_plan(shapes, kPreciseWidth, 1e6));
}

}  // namespace
}  // namespace fourier
