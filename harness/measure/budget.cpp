#include "measure/budget.hpp"

#include <algorithm>
#include <cmath>

namespace ladder {

void remember(std::vector<Pace>& history, const Pace& pace) {
  // The cheaper of the two stays, since only a cheaper launch can predict another.
  const auto alike = std::ranges::find(history, std::logb(pace.cost),
                                       [](const Pace& earlier) { return std::logb(earlier.cost); });
  if (alike == history.end()) return history.push_back(pace);
  if (pace.cost <= alike->cost) *alike = pace;
}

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
