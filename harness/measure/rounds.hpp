// Interleaved rounds of samples, run by Google Benchmark.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ladder/random.hpp"
#include "measure/effort.hpp"
#include "measure/meter.hpp"

namespace ladder {

/// No fewer give an interval.
inline constexpr int kLeastRounds = 3;

/// A launch that takes this long is its own warm-up.
inline constexpr double kWarmUpMicroseconds = 5'000;

/// As many launches as fit in 0.12 s, from 3 to 16.
int rounds_for(double launch_microseconds);

/// One variant on one meter.
struct Series {
  std::string name;
  /// Takes a turn of one launch or more. Nothing once the variant is out.
  std::function<std::optional<Samples>()> turn;
  /// The measurement that Effort's least amounts are of.
  std::string headline;
  /// What a launch is known to take, which can be far more than this meter sees of it.
  double wall_us = 0;
};

/// Runs rounds in which each series takes a turn, in shuffled order. A measurement is kept only if
/// it was positive in enough rounds. A series that dropped out has none.
std::vector<Measurements> run_rounds(const std::vector<Series>& series, const Effort& effort,
                                     Random& random);

}  // namespace ladder
