// From the selectors on a command line to requests and entries.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "worker/job.hpp"

namespace ladder {

/// Globs, each of which must match something. With none, everything matches.
class Globs {
 public:
  Globs(std::vector<std::string> patterns, std::string kind);

  bool matches(const std::string& name);
  /// Throws InputError for a pattern that matched none of the names it was shown.
  void require_all_used() const;

 private:
  std::vector<std::string> patterns_;
  std::string kind_;
  std::set<std::string> used_;
  std::vector<std::string> seen_;
};

struct Point {
  Request request;
  Parameters swept_parameters = {};
  /// The labels of the entries that --benchmark_filter rules out here.
  std::set<std::string> left_out = {};
  /// By variant, the knobs that won here, for --tuned.
  std::map<std::string, Settings> tuned = {};
};

/// What is selected of one problem.
struct Selection {
  const Problem* problem;
  /// From small to large, each case with each value of the sweeps.
  std::vector<Point> points;
  std::vector<Entry> entries;
  /// By variant, the best single setting, for the points that have no winner of their own.
  std::map<std::string, Settings> tuned = {};

  /// --set and --sweep override what was tuned.
  std::vector<Entry> entries_at(const Point& point) const;
};

/// Throws InputError for a selector that matches nothing, or a value that is not valid.
std::vector<Selection> select(const Options& options);

/// The one problem and case that the options select; the first case unless they name another.
Selection select_one_case(const Options& options);

/// "a=1" and "b=2" as a map. `option` names the source in errors.
Settings parse_pairs(const std::vector<std::string>& pairs, const std::string& option);

/// Throws InputError if `file` cannot be written, or is one of the request's inputs.
void require_safe_output(const std::filesystem::path& file, const Request& request);

}  // namespace ladder
