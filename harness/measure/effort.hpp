#pragma once

#include <cstdint>

namespace ladder {

/// How much more than usual a user wants measured.
struct Effort {
  /// 0 leaves the number to rounds_for.
  int rounds = 0;
  /// On the headline clock: in each round if `rounds` is given, and else in all of them together.
  double least_seconds = 0;
  std::int64_t least_launches = 0;
  /// How long to measure launches back to back; 0 for not at all.
  double sustained_seconds = 0;
};

}  // namespace ladder
