#include "measure/contention.hpp"

#include <filesystem>
#include <fstream>

namespace ladder {

double microseconds_kept_waiting() {
  double total_ns = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    double running_ns = 0, waiting_ns = 0;
    std::ifstream(thread.path() / "schedstat") >> running_ns >> waiting_ns;
    total_ns += waiting_ns;
  }
  return total_ns / 1e3;
}

}  // namespace ladder
