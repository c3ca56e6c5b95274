// Fits the costs in a chooser's estimates to measured times.
#pragma once

#include <vector>

#include "core/costs.hpp"

namespace ladder {

/// The methods that were timed on one shape.
struct Race {
  struct Runner {
    std::function<double(const Card&)> estimate;
    double microseconds;
  };

  std::vector<Runner> runners;
  /// How often each was timed, on average. The race counts as that many.
  double repeats = 1;
};

struct FitQuality {
  /// The median of |estimate / time - 1|.
  double error = 0;
  /// How much longer the method with the least estimate takes than the fastest, over the races.
  double mean_lag = 0;
  double worst_lag = 0;
};

FitQuality quality_of(const NamedCosts& costs, const std::vector<Race>& races, const Card& card);

/// A cost that the races say nothing about stays as it is in `start`.
NamedCosts fit_costs(const NamedCosts& start, const std::vector<Race>& races, const Card& card);

}  // namespace ladder
