#pragma once

#include <cstdint>
#include <string>

#include "ladder/errors.hpp"

namespace fourier {

/// Throws Unsupported, naming `what` and the limit, unless an int can count that many.
inline void require_countable(std::int64_t count, const std::string& what) {
  // Loops step past the end by up to a batch.
  constexpr std::int64_t kMost = (std::int64_t{1} << 31) - (1 << 12) - 1;
  if (count <= kMost) return;
  throw ladder::Unsupported("it counts " + what + " in 32 bits, up to " + std::to_string(kMost) +
                            ", and there are " + std::to_string(count));
}

}  // namespace fourier
