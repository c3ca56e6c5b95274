#include "measure/timeline.hpp"

#include <algorithm>

namespace ladder {

double busy_microseconds(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start_ns);
  std::uint64_t busy = 0, reached = 0;
  for (const Interval& interval : intervals) {
    if (interval.end_ns <= reached) continue;
    busy += interval.end_ns - std::max(reached, interval.start_ns);
    reached = interval.end_ns;
  }
  return static_cast<double>(busy) / 1e3;
}

bool overlaps(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start_ns);
  const auto overlap = [](const Interval& a, const Interval& b) { return b.start_ns < a.end_ns; };
  return std::ranges::adjacent_find(intervals, overlap) != intervals.end();
}

std::vector<Activity> split_by_name(const std::vector<Interval>& intervals) {
  std::vector<Activity> totals;
  for (const auto& [start_ns, end_ns, activity, blocks] : intervals) {
    auto total = std::ranges::find(totals, activity.name, &Activity::name);
    if (total == totals.end()) total = totals.insert(total, activity);
    total->count += 1;
    total->us += static_cast<double>(end_ns - start_ns) / 1e3;
    total->registers = std::max(total->registers, activity.registers);
    total->shared_bytes = std::max(total->shared_bytes, activity.shared_bytes);
  }
  return totals;
}

}  // namespace ladder
