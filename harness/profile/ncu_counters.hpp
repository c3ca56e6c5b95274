// The counters that Ladder asks Nsight Compute for, and how they add up over a launch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/ncu_csv.hpp"
#include "results/results.hpp"

namespace ladder {

/// The options that collect them and the user's own, along with what the GUI needs to show source
/// lines. Cards differ in their metrics' names, so `offered` is what `ncu --query-metrics` prints.
std::vector<std::string> ncu_collection_options(std::string_view offered,
                                                const std::vector<std::string>& users_metrics);

/// Adds up the kernels of one launch. If `counters` is partial, it gets no totals.
void add_counters(const std::vector<ProfiledKernel>& kernels,
                  const std::vector<std::string>& users_metrics, Counters& counters);

}  // namespace ladder
