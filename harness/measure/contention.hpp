#pragma once

#include "measure/stopwatch.hpp"

namespace ladder {

/// Watches how long this process's threads are ready to run but without a core.
class ContentionWatch {
 public:
  ContentionWatch() { lap(); }

  /// That time since the last lap, as a share of the lap.
  double lap();

 private:
  double waited_us_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace ladder
