// Threads that a variant has started, and that would take a core from its neighbours.
#pragma once

#include <filesystem>
#include <set>

namespace ladder {

class StrayThreads {
 public:
  /// Takes note of the threads that there are now.
  StrayThreads();

  /// Whether one that has started since is still running. A pool may spin for a while before it
  /// sleeps, so this waits for up to a second.
  bool keep_running() const;

 private:
  std::set<std::filesystem::path> earlier_;
};

}  // namespace ladder
