#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace teukolsky {

/// exp(x) for |x| < 700, without branches or calls, so that a loop around it vectorises.
struct VectorExp {
  double operator()(double x) const {
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    constexpr double kRounder = 0x1.8p52;
    // ln 2 in two parts, the first short enough for its product with n to be exact.
    constexpr double kLn2High = 0x1.62e42feep-1, kLn2Low = 0x1.a39ef35793c76p-33;
    constexpr int kDegree = 13, kMantissaBits = 52;

    const double rounded = x * std::numbers::log2e + kRounder, n = rounded - kRounder;
    const double rest = x - n * kLn2High - n * kLn2Low;
    const auto power = std::bit_cast<std::uint64_t>(rounded) << kMantissaBits;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(taylor<0, kDegree>(rest)) + power);
  }

 private:
  /// Horner's rule, unrolled, from the term of order `n` on.
  template <int n, int degree, std::int64_t factorial = 1>
  static double taylor(double x) {
    if constexpr (n == degree) {
      return 1.0 / factorial;
    } else {
      return 1.0 / factorial + x * taylor<n + 1, degree, factorial*(n + 1)>(x);
    }
  }
};

}  // namespace teukolsky
