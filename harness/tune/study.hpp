#pragma once

#include <set>

#include "tune/space.hpp"
#include "worker/job.hpp"

namespace ladder {

/// One variant to tune on one case, and what is known of it so far.
struct Study {
  const Variant* variant;
  /// Its one request, and its one entry, which has the knobs that are held.
  Job job;
  Space space;
  SearchRecord record = {};
  /// How long a worker takes to get ready for the case.
  double start_seconds = 0;
  /// Of its attempts; 0 until one is timed.
  double fastest_us = 0;
  /// The settings that were in its finals, and their rows.
  std::set<Settings> heard = {};
  std::vector<Row> rows = {};

  /// With the knobs that vary in its label, unless they are the defaults.
  Entry entry_at(const Parameters& knobs) const;
  /// The attempts that were timed, from the fastest down.
  std::vector<const Attempt*> ranking() const;
  /// Of the same variant, for the same type.
  bool is_like(const Study& other) const;
};

/// Fills in all of the record but its attempts and finalists.
void describe_search(Study& study, const Context& machine);

}  // namespace ladder
