#pragma once

#include <chrono>

namespace ladder {

class Stopwatch {
 public:
  Stopwatch() : start_(std::chrono::steady_clock::now()) {}

  double microseconds() const {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start_)
        .count();
  }
  double seconds() const { return microseconds() * 1e-6; }

 private:
  std::chrono::steady_clock::time_point start_;
};

}  // namespace ladder
