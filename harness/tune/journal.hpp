#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "results/results.hpp"

namespace ladder {

/// The attempts made so far, by the fingerprints of their searches. Each new one is added to a file
/// at once, so that an interrupted command loses none.
class Journal {
 public:
  /// Reads what is in `file`. With an empty path, nothing is kept.
  explicit Journal(std::filesystem::path file);

  /// Takes in the attempts of a finished search, without writing them.
  void adopt(const SearchRecord& search);
  const std::vector<Attempt>& attempts(const std::string& fingerprint) {
    return known_[fingerprint];
  }

  void add(const std::string& fingerprint, const Attempt& attempt);
  /// For when the results are safely written.
  void remove();

 private:
  std::filesystem::path file_;
  std::ofstream out_;
  std::map<std::string, std::vector<Attempt>> known_;
};

}  // namespace ladder
