#pragma once

#include "report/ladders.hpp"
#include "report/table.hpp"

namespace ladder {

struct RunComparison {
  Table table;
  /// A row slowed down by over 5% and beyond its interval, or is newly wrong or failed.
  bool regressed = false;
};

/// `clock` is empty for each row's own. Throws InputError for an unfinished run and, unless
/// `any_conditions`, for runs on other machines or with other flags.
RunComparison compare_runs(const Source& before, const Source& after, const std::string& clock,
                           bool any_conditions = false);

}  // namespace ladder
