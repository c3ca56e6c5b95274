// Figures from the intervals that one launch left on the device's timeline.
#pragma once

#include <vector>

#include "gpu/gpu.hpp"

namespace ladder {

/// The time during which anything ran: overlaps count once, and gaps not at all.
double busy_microseconds(std::vector<Interval> intervals);

std::int64_t count_kernels(const std::vector<Interval>& intervals);

bool overlaps(std::vector<Interval> intervals);

/// Totals by name, in the order of first appearance. Those that run at once share that time
/// equally.
std::vector<Activity> split_by_name(const std::vector<Interval>& intervals);

/// How often each kernel, by its symbol, ran with each number of blocks and threads.
std::vector<Activity> split_by_shape(const std::vector<Interval>& intervals);

}  // namespace ladder
