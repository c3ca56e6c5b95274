// What the parent asks of a worker process, and what comes back.
#pragma once

#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/instance.hpp"
#include "measure/budget.hpp"
#include "measure/effort.hpp"
#include "results/results.hpp"

namespace ladder {

/// A variant with its knobs set: one row of each case.
struct Entry {
  std::string variant;
  Settings knobs = {};
  Parameters swept_knobs = {};

  std::string label() const { return variant + sweep_suffix(swept_knobs); }
};

enum class Task {
  /// Describe the machine and measure its ceilings.
  describe,
  /// Launch unchecked, only to learn how long it takes.
  pace,
  check,
  /// Check once, without the guard bands, which would hide reads out of bounds from a sanitizer.
  sanitize,
  /// Check, time, and check on new inputs.
  time,
  /// Likewise on the wall clock alone, and only the entries that come near the fastest.
  survey,
  /// Check and roughly time each setting of the one entry that the parent proposes.
  screen,
  /// Likewise, but unchecked.
  probe,
  /// Like `time`, but on the total clock only if that is the case's own.
  finals,
  /// Warm up, and list the kernels of a launch by symbol and shape.
  trace,
  /// Warm up, then launch once inside the NVTX range.
  profile,
};

struct Proposal {
  Entry entry;
  /// The time to beat; 0 if there is none yet.
  double fastest_us = 0;
};

/// By the label of an entry.
using History = std::map<std::string, std::vector<Pace>>;

struct Job {
  Task task = Task::check;
  /// All of one problem.
  std::vector<Request> requests = {};
  std::vector<Entry> entries = {};
  /// The problem's parameters that are being swept, for the names of the rows.
  Parameters swept_parameters = {};
  bool cold = true;
  /// For Task::profile.
  bool warms_up = true;
  double budget_seconds = 2;

  Effort effort = {};

  History history = {};
  /// The keys of the arithmetic units whose ceilings are known.
  std::vector<std::string> measured_units = {};
  /// The new draws, by number, on which the reference has failed.
  std::vector<int> invalid_draws = {};

  double launch_limit_seconds() const {
    return task == Task::profile ? INFINITY : ladder::launch_limit_seconds(budget_seconds);
  }
};

/// A variant that stopped its worker, or the reason that the worker stopped outside any variant.
struct Failure {
  Status status = Status::failed;
  std::string reason;
};

}  // namespace ladder
