// What a step's counters say of it, in a sentence.
#pragma once

#include <string>

#include "results/results.hpp"

namespace ladder {

/// What bounds its longest kernel, what changed from its parent if that is given, and Nsight
/// Compute's own top finding. Empty for counters that lack the figures.
std::string explain(const Counters& counters, const Counters* parent);

}  // namespace ladder
