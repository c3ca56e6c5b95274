#pragma once

#include <filesystem>

#include "results/results.hpp"

namespace ladder {

/// The results file of a run in progress. Results that hold nothing but skipped rows do not replace
/// a file that holds more.
class RunFile {
 public:
  /// With an empty path, nothing is written.
  explicit RunFile(std::filesystem::path file);

  void update(const Results& results);
  /// Throws InputError if the earlier file is still there, lest it pass for this run's.
  void require_written() const;

 private:
  std::filesystem::path file_;
  bool keeping_earlier_;
};

}  // namespace ladder
