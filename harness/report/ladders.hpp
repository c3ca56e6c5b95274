// Rows from one or more results files, grouped into the ladders within which ratios make sense.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/ceiling.hpp"
#include "results/results.hpp"
#include "results/statistics.hpp"

namespace ladder {

struct Source {
  std::string file;
  Results results;
};

struct Step {
  const Row* row;
  const Source* source;
  /// The variant, with any knobs that are being swept.
  std::string label;
  /// On the ladder's clock. Null for a row that has no time on it.
  const Timing* time = nullptr;
  std::optional<Speedup> over_parent = {};
  std::optional<Speedup> over_baseline = {};
  /// Of the step that `over_parent` is over.
  std::string parent_label = {};
  const Timing* parent_time = nullptr;
  std::optional<Share> share = {};
  const Counters* counters = nullptr;

  bool enters_ratios() const { return time != nullptr && row->role != "demonstration"; }
};

/// The variants of one problem on one set of inputs and one machine.
struct Ladder {
  /// The GPU, or else the CPU; with the file's name if an earlier file has the same rows.
  std::string machine;
  /// The problem's parameters that are being swept, as "/key=value".
  std::string point;
  std::string clock;
  std::vector<Step> steps;
  /// A copy, since it may not be among the steps that are shown.
  std::optional<Step> baseline = {};

  /// The variant that should have been the baseline, if that has no time and another stands in.
  std::string missing_baseline = {};

  /// Null if it has no such step.
  const Step* find(const std::string& label) const;

  /// Any row, for the fields that all share.
  const Row& facts() const { return *steps.front().row; }
  const Context& context() const { return steps.front().source->results.context; }
};

struct LadderOptions {
  /// Empty for `naive`, or the first measured step where that has no time.
  std::string baseline;
  /// Empty for each case's own.
  std::string clock;
  /// Which variants to show, by name; all if empty. The others still serve in ratios.
  std::function<bool(const std::string&)> shows;
};

/// The result points into `sources`. Throws InputError rather than make a ratio across different
/// inputs, clocks, cache modes, CPUs, thread counts or compiler flags.
std::vector<Ladder> make_ladders(const std::vector<Source>& sources, const LadderOptions& options);

std::string machine_of(const Context& context);

/// Which conditions bear on a ratio, besides the card.
struct Conditions {
  /// The CPU and its threads.
  bool host = true;
  bool flags = true;
};

/// Each as in "CPUs: a.json has X, and b.json has Y".
std::vector<std::string> different_conditions(const Source& a, const Source& b, Conditions which);

/// Throws InputError, saying what differs, unless the two rows can be compared.
void require_comparable(const Row& a, const Source& a_source, const Row& b, const Source& b_source);

}  // namespace ladder
