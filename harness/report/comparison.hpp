#pragma once

#include "report/ladders.hpp"
#include "report/table.hpp"

namespace ladder {

struct RunComparison {
  Table table;
  /// A row slowed down by over 5% and beyond its interval, or is newly wrong or failed.
  bool regressed = false;
};

/// `clock` is empty for each row's own.
RunComparison compare_runs(const Source& before, const Source& after, const std::string& clock);

}  // namespace ladder
