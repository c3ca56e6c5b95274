// A short inverse DFT that unrolls into straight code on registers.
#pragma once

#include <numbers>
#include <utility>

#include "ladder/complex.hpp"

namespace ladder {

/// Calls `body` with 0, ..., kCount - 1 as constants.
template <int kCount, class Body>
LADDER_HOST_DEVICE inline void unrolled(const Body& body) {
  if constexpr (kCount > 0) {
    unrolled<kCount - 1>(body);
    body(std::integral_constant<int, kCount - 1>{});
  }
}

/// exp(2 pi i numerator / denominator) by its series, because std::cos is not constexpr.
LADDER_HOST_DEVICE constexpr Complex<float> root_of_unity(int numerator, int denominator) {
  Complex<double> sum{}, term{1, 0};
  for (int n = 1; n < 48; ++n) {
    sum += term;
    term = term * Complex<double>{0, 2 * std::numbers::pi * numerator / denominator / n};
  }
  return sum.as<float>();
}

/// `value` times exp(2 pi i kNumerator / kDenominator). Quarter turns take no arithmetic.
template <int kNumerator, int kDenominator>
LADDER_HOST_DEVICE inline Complex<float> turned(Complex<float> value) {
  constexpr int kQuarters = 4 * (kNumerator % kDenominator);
  if constexpr (kQuarters == 0) {
    return value;
  } else if constexpr (kQuarters % kDenominator == 0) {
    return turned<kQuarters / kDenominator - 1, 4>({-value.im, value.re});
  } else {
    constexpr Complex<float> kRoot = root_of_unity(kNumerator % kDenominator, kDenominator);
    return value * kRoot;
  }
}

/// Cooley and Tukey's recursion, for lengths with no prime factor above 5. In place, in order.
template <int kLength>
LADDER_HOST_DEVICE inline void small_dft(Complex<float> (&values)[kLength]) {
  if constexpr (kLength > 1) {
    constexpr int kPrime = kLength % 2 == 0 ? 2 : kLength % 3 == 0 ? 3 : 5;
    constexpr int kRest = kLength / kPrime;
    Complex<float> parts[kPrime][kRest];
    unrolled<kPrime>([&](auto p) {
      unrolled<kRest>(
          [&](auto i) { parts[p.value][i.value] = values[i.value * kPrime + p.value]; });
      small_dft(parts[p.value]);
      unrolled<kRest>([&](auto k) {
        Complex<float>& part = parts[p.value][k.value];
        part = turned<decltype(p)::value* decltype(k)::value, kLength>(part);
      });
    });
    unrolled<kLength>([&](auto k) {
      constexpr int kWithin = decltype(k)::value % kRest, kAcross = decltype(k)::value / kRest;
      values[k.value] = parts[0][kWithin];
      unrolled<kPrime - 1>([&](auto p) {
        constexpr int kPart = decltype(p)::value + 1;
        values[k.value] += turned<kPart * kAcross, kPrime>(parts[kPart][kWithin]);
      });
    });
  }
}

}  // namespace ladder
