#include "measure/contention.hpp"

#include <filesystem>
#include <fstream>
#include <utility>

namespace ladder {

double ContentionWatch::lap() {
  double total_ns = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    double running_ns = 0, waiting_ns = 0;
    std::ifstream(thread.path() / "schedstat") >> running_ns >> waiting_ns;
    total_ns += waiting_ns;
  }
  const double waited_before_us = std::exchange(waited_us_, total_ns / 1e3);
  return (waited_us_ - waited_before_us) / std::exchange(stopwatch_, {}).microseconds();
}

}  // namespace ladder
