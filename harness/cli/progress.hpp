#pragma once

#include <string>

#include "measure/stopwatch.hpp"

namespace ladder {

/// Progress on standard error: a bar on a terminal, otherwise a line for each new subject, and
/// ever rarer lines while one takes long.
class Progress {
 public:
  Progress() = default;
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double fraction, const std::string& subject, const std::string& detail = "");
  /// Makes way for other output.
  void clear();

 private:
  std::string subject_;
  Stopwatch since_subject_;
  Stopwatch since_line_;
  bool drawn_ = false;
};

}  // namespace ladder
