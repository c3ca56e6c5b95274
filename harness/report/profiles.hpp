// Which counters belong to which timed step.
#pragma once

#include "report/ladders.hpp"

namespace ladder {

/// Gives each step the counters of the same card, cache mode, build, inputs, code and knobs, if
/// there are any.
void attach_counters(const std::vector<Source>& sources, std::vector<Ladder>& ladders);

/// Why the counters are not of this row, or nothing if they are. Both are of one variant and
/// inputs.
std::optional<std::string> mismatch(const Counters& counters, const Source& profiled,
                                    const Step& step);

}  // namespace ladder
