#pragma once

#include <filesystem>

#include "results/results.hpp"

namespace ladder {

/// Throws InputError, naming the file and the place, if it is damaged or of a newer schema.
Results read_results(const std::filesystem::path& file);

/// Replaces `file` whole or not at all.
void write_results(const std::filesystem::path& file, const Results& results);

/// A results file that is whole after each update, though only the new rows are written.
class GrowingResults {
 public:
  explicit GrowingResults(std::filesystem::path file) : file_(std::move(file)) {}

  const std::filesystem::path& path() const { return file_; }
  /// `results` starts with the rows of the last update.
  void update(const Results& results);

 private:
  std::filesystem::path file_;
  std::size_t rows_ = 0;
  std::string ending_;
};

}  // namespace ladder
