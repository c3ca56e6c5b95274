// Keeps variants from being launched on cases that are too large for them.
#pragma once

#include <vector>

namespace ladder {

/// How long a launch of some cost took.
struct Pace {
  double cost = 0;
  double microseconds = 0;
};

/// Adds a pace in place of any of nearly the same cost, so that a long sweep keeps a short history.
void remember(std::vector<Pace>& history, const Pace& pace);

/// Scales the costliest launch that cost no more than `cost`; 0 if there is none.
double predict_seconds(const std::vector<Pace>& history, double cost);

/// A launch that takes longer than this is far past its budget, and has failed.
inline double launch_limit_seconds(double budget_seconds) { return 5 * budget_seconds + 2; }

/// Preparing may make plans, and compile and tune code.
inline double prepare_limit_seconds(double budget_seconds) { return 150 * budget_seconds + 10; }

/// A trusted variant is meant to be plain, not fast.
inline double trusted_limit_seconds(double budget_seconds) { return 300 * budget_seconds; }

}  // namespace ladder
