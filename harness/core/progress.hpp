#pragma once

#include <functional>

namespace ladder {

/// Where report_progress goes for as long as this exists. It is told once a second at most.
class ProgressListener {
 public:
  explicit ProgressListener(std::function<void(double)> tell);
  ~ProgressListener();
  ProgressListener(const ProgressListener&) = delete;
  ProgressListener& operator=(const ProgressListener&) = delete;
};

}  // namespace ladder
