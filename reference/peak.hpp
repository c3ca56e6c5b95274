// The sub-pixel maximum of a plane, in plain double precision.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace reference {

struct Peak {
  double x;
  double y;
  double maximum;
  /// 1: on a border. 2: the three values on an axis make no peak. 4: the plane is all NaN.
  /// 16: a Gaussian fit met a value that is not positive, and is a parabola.
  int flags;
};

/// `plane` has rows of `width` values. `index` is the flat position of the maximum, if known.
Peak find_peak(std::span<const float> plane, std::int64_t width, bool gaussian,
               std::optional<std::int64_t> index);

}  // namespace reference
