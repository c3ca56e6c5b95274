#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "report/cells.hpp"

namespace ladder {
namespace {

constexpr double kRegressionRatio = 1.05;
constexpr std::size_t kEnoughRounds = 10;
/// An interval that allows a change this large has shown nothing.
constexpr double kNoisyRatio = 1.5;

/// What rounds within one process cannot show: the next process gets other pages, other cores and
/// another CPU clock.
constexpr double kCpuDrift = 1.05;
constexpr double kLaunchDriftMicroseconds = 0.5;

/// Between runs, a time may land wherever one of its rounds did, and drift besides.
Timing widened(Timing timing, const Row& row, const std::string& clock) {
  // One stray round at each end should not hide a slowdown of all the others.
  std::ranges::sort(timing.rounds);
  const std::size_t stray = timing.rounds.size() >= kEnoughRounds ? 1 : 0;
  const double fastest = timing.rounds[stray], slowest = timing.rounds.rbegin()[stray];
  double drift = kCpuDrift;
  if (row.timing("device") != nullptr)
    drift = clock == "device" ? 1 : 1 + kLaunchDriftMicroseconds / timing.median;
  timing.low = std::min({timing.low, fastest, timing.median / drift});
  timing.high = std::max({timing.high, slowest, timing.median * drift});
  return timing;
}

struct Finding {
  Cell speedup;
  std::string verdict;
  bool regressed = false;
};

const Timing* time_of(const Row* row, const std::string& clock) {
  return row == nullptr ? nullptr : row->timing(clock.empty() ? row->clock : clock);
}

Cell cell_of(const Row* row, const std::string& clock) {
  if (const Timing* timing = time_of(row, clock)) return time_cell(*timing);
  return row == nullptr || row->status == Status::ok ? "" : to_string(row->status);
}

Finding judge(const Row* before, const Row* after, const std::string& clock) {
  if (after == nullptr) return {.verdict = "vanished"};
  if (after->broken()) {
    const bool news = before == nullptr || !before->broken();
    return {.verdict = (news ? "broke: " : "still broken: ") + after->reason, .regressed = news};
  }
  const Timing* const old_time = time_of(before, clock);
  const Timing* const new_time = time_of(after, clock);
  if (old_time == nullptr && new_time == nullptr) {
    return {.verdict = before == nullptr ? "appeared, not timed" : "not timed"};
  }
  if (new_time == nullptr) {
    // Too slow for the budget is a slowdown, and a lost GPU would hide every other.
    const bool lost = after->skipped_for == kForBudget || after->skipped_for == kForNoGpu;
    return {.verdict = (lost ? "broke: " : "vanished: ") + after->reason, .regressed = lost};
  }
  if (old_time == nullptr)
    return {.verdict = before != nullptr && before->broken() ? "mended" : "appeared"};

  const std::string& used = clock.empty() ? after->clock : clock;
  const Speedup speedup =
      unpaired_speedup(widened(*old_time, *before, used), widened(*new_time, *after, used));
  Finding finding{with_uncertainty(speedup.ratio, speedup.low, speedup.high, "×"),
                  to_string(speedup.verdict)};
  if (speedup.verdict == Verdict::no_difference && speedup.low < 1 / kNoisyRatio)
    finding.verdict += ", but noisy";
  if (speedup.verdict != Verdict::slower || 1 / speedup.ratio <= kRegressionRatio) return finding;
  const bool excused = used != "device" && contains(after->throttling, kBusyCpu);
  finding.regressed = !excused && after->role != "demonstration";
  finding.verdict += excused ? ", but on " + kBusyCpu : finding.regressed ? ": regression" : "";
  return finding;
}

/// Such as ", with block=256 now 128".
std::string changed_knobs(const Row& before, const Row& after) {
  const auto text = [](const Row& row, const std::string& knob) {
    return row.knobs.contains(knob) ? to_string(row.knobs.at(knob)) : "none";
  };
  std::vector<std::string> changes;
  for (const auto& [knob, value] : before.knobs.with(after.knobs)) {
    if (text(before, knob) == text(after, knob)) continue;
    changes.push_back(fmt::format("{}={} now {}", knob, text(before, knob), text(after, knob)));
  }
  return changes.empty() ? "" : ", with " + join(changes);
}

std::string describe(const Source& source) {
  const Context& context = source.results.context;
  return fmt::format(
      "{} ({}, {}{})", source.file, machine_of(context),
      context.commit.empty() ? "no commit" : "commit " + context.commit.substr(0, 12),
      context.dirty ? " with local changes" : "");
}

std::vector<std::string> software_changes(const Context& before, const Context& after) {
  std::vector<std::string> notes;
  for (const auto& [what, field] :
       {std::pair{"compiler", &Context::compiler}, std::pair{"driver", &Context::driver}}) {
    if (before.*field == after.*field) continue;
    notes.push_back(fmt::format("The {} was {}, and is {}.", what, before.*field, after.*field));
  }
  return notes;
}

}  // namespace

RunComparison compare_runs(const Source& before, const Source& after, const std::string& clock,
                           bool any_conditions) {
  for (const Source* source : {&before, &after}) {
    if (!source->results.context.unfinished) continue;
    throw InputError(source->file + " is unfinished: its run was stopped, or is still going");
  }
  const std::vector<std::string> differences =
      different_conditions(before, after, {.host = clock != "device"});
  if (!differences.empty() && !any_conditions) {
    throw InputError("no ratio is made across different " + differences.front() +
                     ". To compare them even so, add --any-conditions");
  }
  RunComparison comparison{
      {.id = "comparison",
       .caption = fmt::format("From {} to {}, on {} clock.", describe(before), describe(after),
                              clock.empty() ? "each case's" : "the " + clock),
       .columns = {{"row", ColumnKind::name},
                   {"old µs"},
                   {"new µs"},
                   {"speedup"},
                   {"verdict", ColumnKind::prose}}}};
  comparison.table.notes = software_changes(before.results.context, after.results.context);
  for (const std::string& difference : differences) {
    comparison.table.notes.push_back("These ratios are across different " + difference + ".");
  }
  const auto add = [&](const Row* old_row, const Row* new_row) {
    Finding finding = judge(old_row, new_row, clock);
    if (old_row != nullptr && new_row != nullptr)
      finding.verdict += changed_knobs(*old_row, *new_row);
    comparison.regressed = comparison.regressed || finding.regressed;
    comparison.table.rows.push_back({(new_row != nullptr ? new_row : old_row)->name,
                                     cell_of(old_row, clock), cell_of(new_row, clock),
                                     finding.speedup, finding.verdict});
  };

  std::unordered_map<std::string_view, const Row*> unmatched;
  for (const Row& row : before.results.rows) unmatched[row.name] = &row;
  for (const Row& row : after.results.rows) {
    const auto match = unmatched.extract(row.name);
    if (match) require_comparable(*match.mapped(), before, row, after);
    add(match ? match.mapped() : nullptr, &row);
  }
  for (const Row& row : before.results.rows) {
    if (unmatched.contains(row.name)) add(&row, nullptr);
  }
  for (const Source* source : {&before, &after}) {
    const auto timed = [&](const Row& row) {
      return time_of(&row, clock) != nullptr || row.broken();
    };
    if (comparison.regressed || std::ranges::any_of(source->results.rows, timed)) continue;
    throw InputError(source->file + " has no times on this clock, so there is nothing to compare");
  }
  return comparison;
}

}  // namespace ladder
