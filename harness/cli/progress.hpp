#pragma once

#include <string>

namespace ladder {

/// Progress on standard error: a bar on a terminal, otherwise a line for each new subject.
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
  bool drawn_ = false;
};

}  // namespace ladder
