#include "reference/peak.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace reference {
namespace {

/// The first maximum, ignoring NaN.
std::optional<std::int64_t> search(std::span<const float> plane) {
  std::optional<std::int64_t> best;
  for (std::int64_t i = 0; i < std::ssize(plane); ++i) {
    if (!std::isnan(plane[i]) && (!best || plane[i] > plane[*best])) best = i;
  }
  return best;
}

/// The vertex of the parabola through three values, relative to the middle one.
std::optional<double> vertex(double left, double centre, double right, bool gaussian) {
  if (!std::isfinite(left) || !std::isfinite(centre) || !std::isfinite(right)) return {};
  const bool logarithms = gaussian && left > 0 && centre > 0 && right > 0;
  const double l = logarithms ? std::log(left / centre) : left - centre;
  const double r = logarithms ? std::log(right / centre) : right - centre;
  if (l + r >= 0) return {};
  return (r - l) / (-2 * (l + r));
}

}  // namespace

Peak find_peak(std::span<const float> plane, std::int64_t width, bool gaussian,
               std::optional<std::int64_t> index) {
  const std::optional<std::int64_t> found = search(plane);
  if (!found) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    return {nan, nan, nan, 4};
  }
  const std::int64_t at = index.value_or(*found);
  int flags = 0;
  const auto refine = [&](std::int64_t position, std::int64_t length, std::int64_t stride) {
    double offset = 0;
    if (position == 0 || position == length - 1) {
      flags |= 1;
    } else if (auto fitted = vertex(plane[at - stride], plane[at], plane[at + stride], gaussian)) {
      offset = *fitted;
      if (gaussian && std::min({plane[at - stride], plane[at], plane[at + stride]}) <= 0)
        flags |= 16;
    } else {
      flags |= 2;
    }
    return static_cast<double>(position) + offset;
  };
  const double x = refine(at % width, width, 1);
  const double y = refine(at / width, std::ssize(plane) / width, width);
  return {x, y, plane[at], flags};
}

}  // namespace reference
