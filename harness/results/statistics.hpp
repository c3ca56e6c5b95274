// Medians, their 95% intervals, and speedups.
#pragma once

#include <cstdint>
#include <vector>

#include "results/results.hpp"

namespace ladder {

/// `values` is not empty.
double median(std::vector<double> values);

/// From the medians of the rounds, which are positive.
Timing summarise(std::vector<double> rounds, std::int64_t samples);

/// For a figure in any unit that is estimated over all the rounds together.
Timing summarise_around(double estimate, std::vector<double> rounds, std::int64_t samples);

enum class Verdict { faster, slower, no_difference };

struct Speedup {
  /// The baseline's median over the other's.
  double ratio = 1;
  double low = 1;
  double high = 1;
  Verdict verdict = Verdict::no_difference;
};

/// For timings of one worker. Round i of each ran side by side, so drift cancels in the pairs.
Speedup paired_speedup(const Timing& baseline, const Timing& other);

/// For timings of different processes: the interval spans every ratio that their own allow.
Speedup unpaired_speedup(const Timing& baseline, const Timing& other);

}  // namespace ladder
