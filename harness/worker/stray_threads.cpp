#include "worker/stray_threads.hpp"

#include <fstream>
#include <string>
#include <thread>

#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

std::set<std::filesystem::path> all_threads() {
  return {std::filesystem::directory_iterator("/proc/self/task"), {}};
}

bool is_running(const std::filesystem::path& thread) {
  std::string status;
  std::getline(std::ifstream(thread / "stat"), status);
  return status.find(") R ") != std::string::npos;
}

}  // namespace

StrayThreads::StrayThreads() : earlier_(all_threads()) {}

bool StrayThreads::keep_running() const {
  const Stopwatch stopwatch;
  for (const std::filesystem::path& thread : all_threads()) {
    while (!earlier_.contains(thread) && is_running(thread)) {
      if (stopwatch.seconds() > 1) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return false;
}

}  // namespace ladder
