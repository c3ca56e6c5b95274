// How `flat_tiles` cuts up the output. A strip is a few steps by a few angles by all radii. The
// strips' radii are numbered end to end, and a block takes the next few hundred.
#pragma once

#include <algorithm>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

inline constexpr int kStripAngles = 4;
inline constexpr int kMaxStripSteps = 8;
inline constexpr int kFlatBlock = 256;

struct Strips {
  /// Bounds a block's shared memory where rows are very short.
  static constexpr int kMostPerBlock = 28;

  int steps;
  /// The strips that cover the angles once.
  std::int64_t down;
  std::int64_t count;
  /// The radii that a block takes, and the most strips that they can lie in.
  int width;
  int per_block;
  double over_wr;

  Strips(const Args& shapes, int most_steps)
      : steps(static_cast<int>(
            ladder::ceil_div(shapes.steps, ladder::ceil_div(shapes.steps, most_steps)))),
        down(ladder::ceil_div(shapes.nth, kStripAngles)),
        count(ladder::ceil_div(shapes.steps, steps) * down),
        width(
            static_cast<int>(std::min<std::int64_t>(kFlatBlock, (kMostPerBlock - 1) * shapes.nr))),
        per_block(static_cast<int>(ladder::ceil_div(width, shapes.nr)) + 1),
        over_wr(1 / shapes.constants.wr) {}

  LADDER_HOST_DEVICE std::int64_t first_step(std::int64_t strip) const {
    return strip / down * steps;
  }
  LADDER_HOST_DEVICE std::int64_t first_angle(std::int64_t strip) const {
    return strip % down * kStripAngles;
  }
};

}  // namespace teukolsky
