#include "ladder/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

namespace ladder {

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  std::atomic<std::int64_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex mutex;
#pragma omp parallel for schedule(dynamic) if (count > kFewTasks)
  for (std::int64_t i = 0; i < count; ++i) {
    if (i > first_failed) continue;
    try {
      task(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_pieces(std::int64_t size, std::int64_t piece,
                     const std::function<void(std::int64_t, std::int64_t)>& task) {
  parallel_for((size + piece - 1) / piece,
               [&](std::int64_t i) { task(i * piece, std::min(piece, size - i * piece)); });
}

}  // namespace ladder
