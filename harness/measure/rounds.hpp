// Interleaved rounds of samples, run by Google Benchmark.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ladder/random.hpp"
#include "results/results.hpp"

namespace ladder {

/// A row is slow, and gets a few single launches, from this many microseconds.
inline constexpr double kSlowMicroseconds = 40'000;
inline constexpr int kSlowRounds = 3;

/// One variant on one clock.
struct Series {
  std::string name;
  /// Takes so many samples, in microseconds.
  std::function<std::vector<double>(int count)> sample;
  /// Called after each round's samples. Returning false drops the series from later rounds.
  std::function<bool(bool last_round)> after_round;
  /// If not 0, the row is known to be slow, and gets this many single launches without a warm-up.
  int single_launches = 0;
  /// Single launches that were timed before, and count as rounds.
  std::vector<double> earlier = {};
};

/// Warms each series up, then runs rounds in which each takes one turn, in shuffled order.
/// A series that dropped out, or whose samples are zero, has no timing.
std::vector<std::optional<Timing>> run_rounds(const std::vector<Series>& series, Random& random);

}  // namespace ladder
