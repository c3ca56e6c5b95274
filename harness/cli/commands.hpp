// The commands. Each returns its exit status, or throws InputError for status 2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace ladder {

inline constexpr int kExitFine = 0;
/// A wrong result, a failed variant or a regression.
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;

/// The command line as typed. Each command reads the fields that it has options for.
struct Options {
  std::vector<std::string> problems;
  std::vector<std::string> cases;
  std::vector<std::string> variants;
  /// Globs over the variants that a report leaves out.
  std::vector<std::string> left_out;
  /// Each "name=text".
  std::vector<std::string> names;
  /// Globs over a sweep's points.
  std::vector<std::string> points;
  /// Each "key=value".
  std::vector<std::string> settings;
  std::vector<std::string> sweeps;
  /// Each "name=FILE".
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::string out;
  std::string times;
  std::vector<std::string> files;
  /// Results of `tune`, whose winners to use.
  std::vector<std::string> tuned;
  /// Results of `tune` or `refit`, whose attempts to start from.
  std::vector<std::string> earlier;

  std::optional<int> device;
  /// "i/n".
  std::optional<std::string> shard;
  bool dry_run = false;
  bool quick = false;
  bool peers = false;
  std::optional<double> seconds;
  bool json = false;
  bool python = false;
  bool sanitize = false;
  std::string cache = "cold";
  double budget_seconds = 2;
  std::uint64_t seed = 1;
  std::string tool = "ncu";
  std::int64_t most_kernels = 24;
  std::vector<std::string> metrics;
  double sustained_seconds = 0;
  bool keeps_sources = true;
  std::optional<int> shapes;
  /// Google Benchmark's options.
  std::string filter;
  bool list_tests = false;
  int repetitions = 0;
  std::string min_time;

  ReportOptions report;
  /// `compare` may go across machines and flags.
  bool any_conditions = false;
};

int list_command(const Options& options);
int run_command(const Options& options);
int survey_command(const Options& options);
int tune_command(const Options& options);
int refit_command(const Options& options);
int check_command(const Options& options);
int solve_command(const Options& options);
int inputs_command(const Options& options);
int report_command(const Options& options);
int compare_command(const Options& options);
int profile_command(const Options& options);
int new_command(const Options& options);

}  // namespace ladder
