// The search for one study: the cores compile settings while a worker checks and times them.
#pragma once

#include <functional>

#include "tune/journal.hpp"
#include "tune/study.hpp"

namespace ladder {

struct Screening {
  int capability;
  /// It tries only its own share of the settings, and the defaults.
  Shard shard;
  /// Settings to try first, such as the winners on other cases.
  std::vector<Parameters> leads;
  /// No setting is started once this is false.
  std::function<bool()> has_time;
  /// Called several times a second.
  std::function<void(const std::string& doing)> show;
};

/// Adds to the study's attempts those in the journal, and then new ones. Returns how many of the
/// new ones were timed. Throws std::runtime_error if the case itself fails.
std::int64_t screen(Study& study, const Screening& screening, Journal& journal);

}  // namespace ladder
