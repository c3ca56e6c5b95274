#include "results/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ladder/random.hpp"

namespace ladder {
namespace {

/// Rounds around `centre` with 2% of noise, on top of a drift that a pair shares.
Timing noisy(double centre, const std::vector<double>& drift, Random& random) {
  std::vector<double> rounds;
  rounds.reserve(drift.size());
  for (const double shared : drift)
    rounds.push_back(centre * shared * std::exp(0.02 * random.normal()));
  return summarise(rounds, std::ssize(rounds));
}

Timing steady(double value) { return summarise(std::vector<double>(16, value), 16); }

TEST(Statistics, MedianOfOddAndEvenCounts) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
}

TEST(Statistics, IntervalIsTheLimitOfResampling) {
  for (const int n : {11, 15, 31, 101}) {
    std::vector<double> values(n), medians;
    std::iota(values.begin(), values.end(), 1);
    Random random(n);
    for (int resample = 0; resample < 20'000; ++resample) {
      std::vector<double> drawn(n);
      for (double& value : drawn) value = values[random.integer(0, n - 1)];
      medians.push_back(median(drawn));
    }
    std::ranges::sort(medians);
    const Timing timing = summarise(values, n);
    EXPECT_NEAR(timing.low, medians[500], n == 15 ? 1 : 0) << n;
    EXPECT_NEAR(timing.high, medians[19'500], n == 15 ? 1 : 0) << n;
  }
}

TEST(Statistics, IntervalsCoverTheTrueMedian) {
  Random random(1);
  for (const int rounds : {3, 10, 16}) {
    int covered = 0;
    for (int trial = 0; trial < 4000; ++trial) {
      const Timing timing = noisy(100, std::vector<double>(rounds, 1), random);
      covered += timing.low <= 100 && 100 <= timing.high;
    }
    EXPECT_GE(covered, 0.94 * 4000) << rounds << " rounds";
  }
}

TEST(Statistics, PairsCancelDrift) {
  Random random(2);
  int false_alarms = 0, found = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<double> drift(16);
    for (double& shared : drift) shared = random.uniform(1, 1.05);
    const Timing baseline = noisy(100, drift, random);
    false_alarms +=
        paired_speedup(baseline, noisy(100, drift, random)).verdict != Verdict::no_difference;
    found += paired_speedup(baseline, noisy(106, drift, random)).verdict == Verdict::slower;
  }
  EXPECT_LE(false_alarms, 50);
  EXPECT_GE(found, 950);
}

TEST(Statistics, TinyDifferencesAreNone) {
  EXPECT_EQ(paired_speedup(steady(100), steady(100.9)).verdict, Verdict::no_difference);
  EXPECT_EQ(paired_speedup(steady(1), steady(1.09)).verdict, Verdict::no_difference);
  EXPECT_EQ(paired_speedup(steady(100), steady(101.5)).verdict, Verdict::slower);
  EXPECT_EQ(paired_speedup(steady(1.2), steady(1)).verdict, Verdict::faster);
}

TEST(Statistics, RoundsThatDoNotPairUseBothIntervals) {
  const Timing slow = summarise({990, 1000, 1010}, 3);
  const Speedup speedup = paired_speedup(slow, steady(10));
  EXPECT_DOUBLE_EQ(speedup.ratio, 100);
  EXPECT_DOUBLE_EQ(speedup.low, slow.low / steady(10).high);
  EXPECT_DOUBLE_EQ(speedup.high, slow.high / steady(10).low);
}

TEST(Statistics, TenRoundsPairWithTheFirstTenOfSixteen) {
  std::vector<double> drifting(16), halved(10);
  for (int i = 0; i < 16; ++i) drifting[i] = 100 + 10 * (i % 2);
  for (int i = 0; i < 10; ++i) halved[i] = drifting[i] / 2;
  const Speedup speedup = paired_speedup(summarise(drifting, 16), summarise(halved, 10));
  EXPECT_NEAR(speedup.low, 2, 0.001);
  EXPECT_NEAR(speedup.high, 2, 0.001);
}

TEST(Statistics, NoIntervalIsFinerThanTheClock) {
  EXPECT_NEAR(steady(0.864).high, 0.88, 1e-9);
  EXPECT_GT(paired_speedup(steady(2), steady(1)).high, 2.03);
}

}  // namespace
}  // namespace ladder
