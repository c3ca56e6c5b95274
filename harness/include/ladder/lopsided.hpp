// For a problem's survey_shape: sizes that nobody tuned to.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "ladder/random.hpp"

namespace ladder {

/// The number that lies `share` of the way from `low` to `high` on a log scale.
inline double log_between(double low, double high, double share) {
  return low * std::pow(high / low, share);
}

/// `count` extents whose product is about `product`. Each is up to `skew` times longer or shorter
/// than their geometric mean.
inline std::vector<std::int64_t> lopsided(Random& random, double product, int count, double skew) {
  std::vector<std::int64_t> extents;
  for (int left = count; left > 0; --left) {
    const double even = std::pow(product, 1.0 / left);
    const double drawn = left > 1 ? even * random.log_uniform(1 / skew, skew) : even;
    extents.push_back(std::llround(std::clamp(drawn, 1.0, std::max(1.0, product))));
    product /= static_cast<double>(extents.back());
  }
  std::rotate(extents.begin(), extents.begin() + random.integer(0, count - 1), extents.end());
  return extents;
}

}  // namespace ladder
