#include "core/progress.hpp"

#include <mutex>

#include "ladder/problem.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

struct Listening {
  std::mutex mutex;
  std::function<void(double)> tell;
  Stopwatch since_told;
};

Listening& listening() {
  static Listening only;
  return only;
}

}  // namespace

ProgressListener::ProgressListener(std::function<void(double)> tell) {
  listening().tell = std::move(tell);
  listening().since_told = {};
}

ProgressListener::~ProgressListener() { listening().tell = nullptr; }

void report_progress(double fraction) {
  Listening& to = listening();
  const std::unique_lock lock(to.mutex, std::try_to_lock);
  if (!lock || !to.tell || to.since_told.seconds() < 1) return;
  to.since_told = {};
  to.tell(fraction);
}

}  // namespace ladder
