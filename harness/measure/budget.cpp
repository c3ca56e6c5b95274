#include "measure/budget.hpp"

#include <algorithm>

namespace ladder {

double predict_seconds(const std::vector<Pace>& history, double cost) {
  // Launching and waiting take about this long whatever the size, so it must not be scaled.
  constexpr double kOverheadMicroseconds = 30;
  Pace nearest;
  for (const Pace& pace : history) {
    if (pace.cost <= cost && pace.cost >= nearest.cost) nearest = pace;
  }
  if (nearest.cost <= 0) return 0;
  return std::max(0.0, nearest.microseconds - kOverheadMicroseconds) * 1e-6 * cost / nearest.cost;
}

}  // namespace ladder
