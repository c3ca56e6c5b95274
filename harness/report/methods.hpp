#pragma once

#include <string>
#include <vector>

#include "report/ladders.hpp"

namespace ladder {

/// A paragraph for each file that has timed rows: hardware, software, clocks, cache and samples.
/// The shards of a run share one, where their machines are alike.
std::vector<std::string> describe_methods(const std::vector<Source>& sources,
                                          const std::vector<Ladder>& ladders);

}  // namespace ladder
