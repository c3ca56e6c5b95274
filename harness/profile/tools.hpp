// Running the toolkit's programs, and keeping the files that they write.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/interrupt.hpp"
#include "worker/supervisor.hpp"

namespace ladder {

/// One variant under a profiler.
struct Profile {
  /// Skipped or failed if the variant did not run; then there is nothing else.
  Row row;
  std::filesystem::path report = {};
  /// What was captured, in a few words.
  std::string content = {};
  std::optional<Counters> counters = {};
};

/// Throws InputError, with the remedy, if it is not installed.
std::string find_tool(const std::string& name);

/// `command` in a locale whose numbers can be read.
std::vector<std::string> in_c_locale(const std::vector<std::string>& command);

/// Its standard output and error, in that locale. Throws if it fails.
std::string output_of(const std::vector<std::string>& command);
/// The same for commands that may run side by side.
std::vector<std::string> outputs_of(const std::vector<std::vector<std::string>>& commands);

/// Throws, with the remedy, if the driver denies the counters.
Outcome run_under(const std::vector<std::string>& wrapper, const Job& job);

[[noreturn]] void refuse_empty(const std::string& range, const std::string& remedy,
                               const std::string& log);

/// "problem.variant.case", and then each parameter and knob that was set.
std::string report_name(const Request& request, const Entry& entry);

/// The profiler writes to a fresh name, so that an earlier report can neither pass for a new one
/// nor be lost to a failed run.
class PendingReport {
 public:
  PendingReport(const std::filesystem::path& folder, const std::string& name);

  const std::filesystem::path& path() const { return pending_.path(); }
  /// Both profilers expand % in the name of a report.
  std::string escaped_path() const;
  std::filesystem::path keep() const;

 private:
  std::filesystem::path final_;
  TemporaryFile pending_;
};

}  // namespace ladder
