#include "measure/timeline.hpp"

#include <algorithm>
#include <map>
#include <tuple>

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

std::int64_t count_kernels(const std::vector<Interval>& intervals) {
  return std::ranges::count(intervals, "kernel",
                            [](const Interval& one) { return one.activity.kind; });
}

bool overlaps(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start_ns);
  const auto overlap = [](const Interval& a, const Interval& b) { return b.start_ns < a.end_ns; };
  return std::ranges::adjacent_find(intervals, overlap) != intervals.end();
}

std::vector<Activity> split_by_name(const std::vector<Interval>& intervals) {
  std::vector<Activity> totals;
  // An instant, +1 or -1, and the place of its total.
  std::vector<std::tuple<std::uint64_t, int, std::size_t>> edges;
  for (const Interval& interval : intervals) {
    const Activity& activity = interval.activity;
    auto total = std::ranges::find(totals, activity.name, &Activity::name);
    if (total == totals.end()) total = totals.insert(total, activity);
    total->count += 1;
    total->registers = std::max(total->registers, activity.registers);
    total->shared_bytes = std::max(total->shared_bytes, activity.shared_bytes);
    edges.emplace_back(interval.start_ns, 1, total - totals.begin());
    edges.emplace_back(interval.end_ns, -1, total - totals.begin());
  }
  std::ranges::sort(edges);
  // What one that had run all along would have been given by now.
  double shared_us = 0;
  int running = 0;
  std::uint64_t last_ns = 0;
  for (const auto& [ns, change, place] : edges) {
    if (running > 0) shared_us += static_cast<double>(ns - last_ns) / 1e3 / running;
    totals[place].us -= change * shared_us;
    running += change;
    last_ns = ns;
  }
  return totals;
}

std::vector<Activity> split_by_shape(const std::vector<Interval>& intervals) {
  std::vector<Activity> shapes;
  std::map<std::tuple<std::string_view, std::int64_t, int>, std::size_t> places;
  for (const Interval& interval : intervals) {
    if (interval.activity.kind != "kernel") continue;
    const auto [place, added] =
        places.try_emplace({interval.symbol, interval.blocks, interval.threads}, shapes.size());
    if (added)
      shapes.push_back({.name = std::string(interval.symbol),
                        .kind = "kernel",
                        .blocks = interval.blocks,
                        .threads = interval.threads});
    ++shapes[place->second].count;
  }
  return shapes;
}

}  // namespace ladder
