#pragma once

#include <filesystem>
#include <optional>

#include "results/results_file.hpp"

namespace ladder {

/// The results file of a run in progress. It is marked unfinished until the run ends. An earlier
/// file with findings stays in place until then, and the rows go to a file beside it.
class RunFile {
 public:
  /// With an empty path, nothing is written. Throws InputError if `file` holds anything but
  /// results.
  explicit RunFile(std::filesystem::path file);

  /// `results` starts with the rows of the last update.
  void update(Results& results);
  /// Throws InputError if there is nothing but skipped rows to put in an earlier file's place.
  void finish(Results& results);

 private:
  std::filesystem::path file_;
  bool has_earlier_findings_;
  std::optional<GrowingResults> so_far_;
};

}  // namespace ladder
