// The counters that Ladder asks Nsight Compute for, and how they add up over a launch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/results.hpp"

namespace ladder {

/// The options that collect them, along with what the GUI needs to show source lines.
std::vector<std::string> ncu_collection_options();

/// Fills `counters` from `ncu --csv --page raw --print-units base`. Only the first `most_kernels`
/// count; if there are more, the result is partial.
void read_ncu_counters(std::string_view csv, std::int64_t most_kernels, Counters& counters);

}  // namespace ladder
