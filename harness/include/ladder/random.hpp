#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "ladder/view.hpp"

namespace ladder {

/// The finaliser of SplitMix64: a bijection in which every bit of the input moves every other.
LADDER_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

inline constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

/// Seeded numbers that are the same with every standard library. Give each row of a parallel loop
/// its own `stream`, and the inputs do not depend on the thread count either.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + kGoldenRatio) + stream)) {}

  std::uint64_t bits() { return scramble(state_ += kGoldenRatio); }

  /// In [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(bits() >> 11);
  }

  /// In [low, high].
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  /// In [low, high), with every factor of two as likely as any other.
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

}  // namespace ladder
