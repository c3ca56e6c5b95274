#pragma once

#include <algorithm>
#include <cstdint>

namespace ladder {

/// The first i below `count` for which `found(i)` holds, or else `count`. It is made for checking
/// inputs, where there is usually none: it vectorises, and from `parallel_from` on uses all cores.
template <class Predicate>
std::int64_t find_first(std::int64_t count, const Predicate& found,
                        std::int64_t parallel_from = 1 << 17) {
  const auto search = [&](std::int64_t begin, std::int64_t end) {
    int any = 0;
    for (std::int64_t i = begin; i < end; ++i) any |= static_cast<int>(found(i));
    for (std::int64_t i = begin; any != 0 && i < end; ++i) {
      if (found(i)) return i;
    }
    return count;
  };
  if (count < parallel_from) return search(0, count);
  const std::int64_t piece = std::max<std::int64_t>(1, parallel_from / 16);
  std::int64_t first = count;
#pragma omp parallel for reduction(min : first)
  for (std::int64_t begin = 0; begin < count; begin += piece) {
    first = std::min(first, search(begin, std::min(count, begin + piece)));
  }
  return first;
}

}  // namespace ladder
