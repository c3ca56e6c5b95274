// Loops over all cores whose bodies may throw, which OpenMP's own may not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

namespace ladder {

/// No more tasks than this are not worth starting threads for.
inline constexpr std::int64_t kFewTasks = 4;

/// Calls `task(i)` for each i below `count`. Of the exceptions, it passes on that of the lowest i.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& task);

/// Calls `task(first, count)` on pieces of `size` items, each of `piece` items at most.
void parallel_pieces(std::int64_t size, std::int64_t piece,
                     const std::function<void(std::int64_t, std::int64_t)>& task);

/// Calls `make(i)` for each i below `count` on all cores, and hands the results to `use` in order,
/// until that returns false. Only a batch of results is held at a time.
template <class Make, class Use>
void parallel_in_order(std::int64_t count, const Make& make, const Use& use) {
  constexpr std::int64_t kBatch = 64;
  for (std::int64_t first = 0; first < count; first += kBatch) {
    std::vector<std::invoke_result_t<Make, std::int64_t>> batch(std::min(kBatch, count - first));
    parallel_for(std::ssize(batch), [&](std::int64_t i) { batch[i] = make(first + i); });
    for (auto& result : batch) {
      if (!use(result)) return;
    }
  }
}

}  // namespace ladder
