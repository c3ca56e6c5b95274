// The content of a results file. docs/results-file.md describes each field.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ladder/flops.hpp"
#include "ladder/parameters.hpp"

namespace ladder {

inline constexpr int kSchema = 1;
/// The variant that picks among the others.
inline const std::string kBest = "best";
// What a row was skipped for.
inline const std::string kForNoGpu = "no_gpu";
inline const std::string kForBudget = "budget";
/// The variant cannot serve the shape or the card.
inline const std::string kForUnsupported = "unsupported";
/// It could not have won a survey.
inline const std::string kForSlowness = "slowness";

/// Among a row's throttling: it had to share its cores, so its times say little about its code.
inline const std::string kBusyCpu = "a busy CPU";

using FlopsField = double Flops::*;

struct ArithmeticUnit {
  /// In the names of fields.
  const char* key;
  /// In tables.
  const char* name;
  FlopsField flops;
};

inline constexpr ArithmeticUnit kArithmeticUnits[] = {
    {"fp32", "FP32", &Flops::fp32},
    {"fp64", "FP64", &Flops::fp64},
    {"fp16", "FP16", &Flops::fp16},
    {"tensor_tf32", "tensor TF32", &Flops::tensor_tf32},
    {"tensor_fp16", "tensor FP16", &Flops::tensor_fp16},
    {"tensor_bf16", "tensor BF16", &Flops::tensor_bf16},
    {"tensor_fp8", "tensor FP8", &Flops::tensor_fp8},
    {"tensor_fp64", "tensor FP64", &Flops::tensor_fp64}};

/// Bytes or floating-point operations a second, unless named otherwise.
struct Ceilings {
  double read = 0;
  double write = 0;
  double copy = 0;
  double upload = 0;
  /// 0 for a unit that was not measured.
  Flops flops = {};
  double launch_sync_us = 0;
  double launch_poll_us = 0;
};

inline constexpr int kMostShards = 10'000;

/// Which part of a run a file holds. Cases are named "problem/case".
struct Shard {
  /// From 1.
  int index = 0;
  int count = 0;
  /// A digest of the whole run's cases, variants, settings and budget.
  std::string selection;
  /// The cases of each shard that has any. Those without come last.
  std::vector<std::vector<std::string>> split;
  /// Its own cases that have rows still to come.
  std::vector<std::string> unfinished;

  bool in_range() const { return 1 <= index && index <= count && count <= kMostShards; }
  std::vector<std::string> cases_of(int shard) const {
    return shard <= std::ssize(split) ? split[shard - 1] : std::vector<std::string>();
  }
};

/// What a `ladder tune` command did.
struct Tuning {
  /// Those that it compiled, checked and timed.
  std::int64_t configurations = 0;
  double seconds = 0;
};

struct Context {
  std::string date;
  std::string commit;
  bool dirty = false;
  std::optional<std::string> gpu;
  /// As in Card.
  int capability = 0;
  int multiprocessors = 0;
  std::int64_t l2_bytes = 0;
  std::int64_t shared_bytes_per_block = 0;
  std::string driver;
  std::string toolkit;
  std::string compiler;
  std::string flags;
  std::string cpu;
  int threads = 0;
  std::uint64_t seed = 0;
  std::string cache;
  std::optional<Ceilings> ceilings;
  std::optional<Shard> shard;
  /// The run was stopped, or is still going.
  bool unfinished = false;
  /// The rounds that --benchmark_repetitions asked for, or 0.
  int repetitions = 0;
  std::optional<Tuning> tuning;
};

/// A measurement, in the unit that its name ends with. `low` and `high` bound the median with 95%
/// confidence.
struct Timing {
  double median = 0;
  double low = 0;
  double high = 0;
  std::int64_t samples = 0;
  /// The median of each round.
  std::vector<double> rounds;
};

/// By name, such as "wall_us".
using Measurements = std::map<std::string, Timing>;

/// What one launch spent in the kernels, copies or memsets of one name.
struct Activity {
  std::string name;
  std::string kind;
  std::int64_t count = 0;
  double us = 0;
  int registers = 0;
  int shared_bytes = 0;
  /// Only from Task::trace.
  std::int64_t blocks = 0;
  int threads = 0;
};

enum class Status { ok, wrong, failed, skipped };

struct Row {
  std::string name;
  std::string problem;
  std::string case_name;
  std::string variant;
  std::string parent;
  std::string change;
  std::vector<std::string> techniques;
  std::string role;
  /// Such as "TF32", if it computes in a lower precision than the problem's.
  std::string precision;
  Status status = Status::failed;
  std::string reason;
  /// Empty unless it was skipped.
  std::string skipped_for;
  std::string note;
  /// As in LaunchTraits.
  bool replayed = false;
  std::vector<std::string> software;
  /// In the check's own measure. An error is absent if no check was made, or if it is not finite.
  std::optional<double> error;
  std::optional<double> tolerance;
  std::optional<double> absolute_error;
  std::optional<double> relative_error;

  Parameters parameters;
  Parameters knobs;
  /// The parameters and knobs among them that are being swept.
  Parameters sweep;
  std::string clock = "wall";
  std::string digest;
  /// A digest of the variant's code, and the paths of its files. The first registers it.
  std::string code;
  std::vector<std::string> sources;
  double work = 0;
  std::string work_unit;
  double bytes_read = 0;
  double bytes_written = 0;
  Flops flops;

  Measurements measurements;
  /// What is missing or unusual in the figures of --sustained.
  std::string sustained_remark;
  std::string device_timer;
  double prepare_us = 0;
  std::int64_t workspace_bytes = 0;
  std::optional<std::int64_t> launches;
  std::vector<Activity> kernels;
  std::optional<int> sm_mhz;
  std::vector<std::string> throttling;

  /// `clock_name` is "wall", "device" or "total". Null if it has no time on that clock.
  const Timing* timing(const std::string& clock_name) const {
    const auto found = measurements.find(clock_name + "_us");
    return found == measurements.end() ? nullptr : &found->second;
  }
  /// On its case's clock, or on the wall clock if it has none there. Only a timed row has one.
  const Timing& headline() const {
    return timing(clock) != nullptr ? *timing(clock) : measurements.at("wall_us");
  }
  bool broken() const { return status == Status::wrong || status == Status::failed; }
};

/// The kernel that takes most of a launch's time.
struct LongestKernel {
  std::string name;
  /// The rule of Nsight Compute that promises most.
  std::string finding;
  Parameters figures;
};

/// Nsight Compute's counters over the kernels of one launch.
struct Counters {
  std::string problem;
  std::string case_name;
  std::string variant;
  /// As in a row.
  std::string parent;
  std::string digest;
  std::string code;
  Parameters knobs;
  Parameters sweep;
  std::string note;

  std::int64_t kernels = 0;
  /// The launch had more kernels than these, so the totals are absent.
  bool partial = false;
  /// One launch of each kernel and shape was profiled, and stands for its repeats.
  bool sampled = false;
  double minimum_bytes = 0;
  std::optional<double> sectors_per_request;
  std::optional<double> occupancy_percent;
  /// Under the profiler.
  std::optional<double> flops_per_s;
  std::optional<double> dram_bytes_per_s;
  std::optional<double> flops;
  std::optional<double> dram_bytes;
  std::optional<double> l2_bytes;
  std::optional<double> instructions;
  std::optional<double> bank_conflicts;
  std::optional<double> spill_bytes;
  std::string top_stall;
  std::optional<LongestKernel> longest;
  /// Those that the user named.
  Parameters metrics;
};

struct SourceFile {
  std::string path;
  std::string text;
};

enum class Ending { timed, wrong, not_compiled, not_launched, crashed, too_long, unsupported };

/// One setting of a variant's knobs, tried for a few launches.
struct Attempt {
  Parameters knobs;
  Ending ending = Ending::timed;
  /// The shortest wall time, if it was timed.
  double us = 0;
  std::string reason;
};

/// The settings of one variant that were tried on one case.
struct SearchRecord {
  std::string problem;
  std::string case_name;
  std::string variant;
  /// As in a row, but without knobs.
  Parameters parameters;
  Parameters sweep;
  /// What --set and --sweep made of the case, as texts.
  Parameters settings;
  /// Searches with the same one can share their attempts.
  std::string fingerprint;
  /// How many settings are valid; 0 if there are too many to count.
  std::int64_t size = 0;
  /// The knobs that are template arguments or macros.
  std::vector<std::string> compiled;
  /// The first is of the defaults.
  std::vector<Attempt> attempts;
  /// The names of the rows that passed the final rounds, from the fastest down.
  std::vector<std::string> finalists;
};

struct Results {
  Context context;
  std::vector<Row> rows;
  std::vector<Counters> counters;
  std::vector<SearchRecord> searches;
  /// Those that the rows name.
  std::vector<SourceFile> sources;
};

std::string to_string(Status status);
std::string to_string(Ending ending);

/// "/key=value" for each parameter.
std::string sweep_suffix(const Parameters& sweep);

}  // namespace ladder
