// The content of a results file. docs/results-file.md describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ladder/parameters.hpp"

namespace ladder {

inline constexpr int kSchema = 1;
/// The variant that picks among the others.
inline const std::string kBest = "best";
/// How the reason of a row starts when it was skipped for lack of a GPU.
inline const std::string kNoGpu = "no GPU: ";

/// Likewise when it was skipped as too slow.
inline const std::string kOverBudget = "a smaller case puts it over the ";
/// Among a row's throttling: it had to share its cores, so its times say little about its code.
inline const std::string kBusyCpu = "a busy CPU";

/// Bytes or floating-point operations a second, unless named otherwise.
struct Ceilings {
  double read = 0;
  double write = 0;
  double copy = 0;
  double upload = 0;
  double fp32 = 0;
  double fp64 = 0;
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

struct Context {
  std::string date;
  std::string commit;
  bool dirty = false;
  std::optional<std::string> gpu;
  std::int64_t l2_bytes = 0;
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
};

/// In microseconds. `low` and `high` bound the median with 95% confidence.
struct Timing {
  double median = 0;
  double low = 0;
  double high = 0;
  std::int64_t samples = 0;
  /// The median of each round.
  std::vector<double> rounds;
};

/// What one launch spent in the kernels, copies or memsets of one name.
struct Activity {
  std::string name;
  std::string kind;
  std::int64_t count = 0;
  double us = 0;
  int registers = 0;
  int shared_bytes = 0;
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
  Status status = Status::failed;
  std::string reason;
  std::string note;
  /// Absent if no check was made, or if the error is not finite.
  std::optional<double> error;
  std::optional<double> tolerance;

  Parameters parameters;
  Parameters knobs;
  /// The parameters and knobs among them that are being swept.
  Parameters sweep;
  std::string clock = "wall";
  std::string digest;
  double work = 0;
  std::string work_unit;
  double bytes_read = 0;
  double bytes_written = 0;
  double fp32_flops = 0;
  double fp64_flops = 0;

  std::optional<Timing> wall_us;
  std::optional<Timing> total_us;
  std::optional<Timing> device_us;
  std::string device_timer;
  double prepare_us = 0;
  std::int64_t workspace_bytes = 0;
  std::optional<std::int64_t> launches;
  std::vector<Activity> kernels;
  std::optional<int> sm_mhz;
  std::vector<std::string> throttling;

  /// `clock_name` is "wall", "device" or "total".
  const std::optional<Timing>& timing(const std::string& clock_name) const {
    return clock_name == "wall" ? wall_us : clock_name == "device" ? device_us : total_us;
  }
  bool broken() const { return status == Status::wrong || status == Status::failed; }
};

/// Nsight Compute's counters over the kernels of one launch.
struct Counters {
  std::string problem;
  std::string case_name;
  std::string variant;
  std::string digest;
  std::int64_t kernels = 0;
  /// The launch had more kernels than were profiled, so the totals are absent.
  bool partial = false;
  double minimum_bytes = 0;
  std::optional<double> sectors_per_request;
  std::optional<double> dram_bytes;
  std::optional<double> occupancy_percent;
  std::optional<double> instructions;
  std::optional<double> bank_conflicts;
  std::optional<double> spill_bytes;
  std::string top_stall;
};

struct Results {
  Context context;
  std::vector<Row> rows;
  std::vector<Counters> counters;
};

std::string to_string(Status status);

/// "/key=value" for each parameter.
std::string sweep_suffix(const Parameters& sweep);

}  // namespace ladder
