#include "results/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ladder {
namespace {

constexpr double kTail = 0.025;
/// Smaller differences come and go with code and data placement.
constexpr double kLeastRatio = 1.01;
constexpr double kLeastMicroseconds = 0.1;
/// A GPU's clock ticks every 32 ns, so rounds can all agree without being exact.
constexpr double kHalfTickMicroseconds = 0.016;
/// Below this many values, even their whole range covers the median less than 95% of the time.
constexpr std::size_t kLeastToResample = 6;

struct Bounds {
  double low;
  double high;
};

/// The chance that the median of a resample of `n` values is among the `rank` smallest.
double chance_of_low_median(int n, int rank) {
  const double log_low = std::log(1.0 * rank / n), log_high = std::log(1.0 * (n - rank) / n);
  double chance = 0, log_ways = 0;
  for (int low = n; 2 * low >= n; --low) {
    chance += std::exp(log_ways + low * log_low + (n - low) * log_high);
    log_ways += std::log(1.0 * low / (n - low + 1));
  }
  return chance;
}

/// The bootstrap's percentile interval. A resampled median is one of the values, with a binomial
/// chance, so the limit of endless resampling is known exactly and needs no seed.
Bounds resampled_bounds(std::vector<double> values) {
  const auto n = static_cast<int>(values.size());
  // No rank further than this from the middle has a chance near kTail.
  int rank = std::max(1, n / 2 - static_cast<int>(std::sqrt(n)) - 2);
  while (chance_of_low_median(n, rank) < kTail) ++rank;
  std::ranges::sort(values);
  return {values[rank - 1], values[n - rank]};
}

/// Student's interval on the logarithms, for the few launches of a slow row.
Bounds student_bounds(const std::vector<double>& values) {
  constexpr std::array kQuantiles = {12.706, 4.303, 3.182, 2.776};
  if (values.size() == 1) return {values[0], values[0]};
  const auto n = static_cast<double>(values.size());
  double mean = 0, squares = 0;
  for (const double value : values) mean += std::log(value) / n;
  for (const double value : values) squares += std::pow(std::log(value) - mean, 2);
  const double reach = kQuantiles[values.size() - 2] * std::sqrt(squares / (n - 1) / n);
  return {std::exp(mean - reach), std::exp(mean + reach)};
}

/// `microseconds` is the shortest time that the estimate rests on.
Bounds bounds_around(double estimate, const std::vector<double>& values, double microseconds) {
  const Bounds bounds =
      values.size() < kLeastToResample ? student_bounds(values) : resampled_bounds(values);
  const double resolution = 1 + kHalfTickMicroseconds / microseconds;
  return {std::min(bounds.low, estimate / resolution),
          std::max(bounds.high, estimate * resolution)};
}

Speedup judged(const Timing& baseline, const Timing& other, Bounds bounds) {
  const double ratio = baseline.median / other.median;
  const bool negligible = std::max(ratio, 1 / ratio) < kLeastRatio ||
                          std::abs(baseline.median - other.median) < kLeastMicroseconds;
  Speedup speedup{ratio, bounds.low, bounds.high};
  if (!negligible && bounds.low > 1) speedup.verdict = Verdict::faster;
  if (!negligible && bounds.high < 1) speedup.verdict = Verdict::slower;
  return speedup;
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

Timing summarise_around(double estimate, std::vector<double> rounds, std::int64_t samples) {
  const auto [low, high] = bounds_around(estimate, rounds, INFINITY);
  return {estimate, low, high, samples, std::move(rounds)};
}

Timing summarise(std::vector<double> rounds, std::int64_t samples) {
  // The clocks count nanoseconds; more digits would only swell the results file.
  for (double& value : rounds) value = std::max(1.0, std::round(value * 1e4)) / 1e4;
  const double middle = median(rounds);
  const Bounds bounds = bounds_around(middle, rounds, middle);
  return {middle, bounds.low, bounds.high, samples, std::move(rounds)};
}

Speedup paired_speedup(const Timing& baseline, const Timing& other) {
  const std::size_t pairs = std::min(baseline.rounds.size(), other.rounds.size());
  const bool all_pair = baseline.rounds.size() == other.rounds.size() && pairs > 1;
  if (!all_pair && pairs < kLeastToResample) return unpaired_speedup(baseline, other);
  std::vector<double> ratios(pairs);
  for (std::size_t i = 0; i < pairs; ++i) ratios[i] = baseline.rounds[i] / other.rounds[i];
  const double shorter = std::min(baseline.median, other.median);
  return judged(baseline, other, bounds_around(baseline.median / other.median, ratios, shorter));
}

Speedup unpaired_speedup(const Timing& baseline, const Timing& other) {
  return judged(baseline, other, {baseline.low / other.high, baseline.high / other.low});
}

}  // namespace ladder
