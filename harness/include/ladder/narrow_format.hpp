// The bits of floating-point types that are narrower than float, without CUDA's headers.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "ladder/view.hpp"

namespace ladder {

struct NarrowFormat {
  int exponent_bits = 0;
  int mantissa_bits = 0;

  /// For the kind of a Type of one or two bytes.
  LADDER_HOST_DEVICE static constexpr NarrowFormat of(char kind) {
    return kind == 'f'   ? NarrowFormat{5, 10}
           : kind == 'E' ? NarrowFormat{8, 7}
           : kind == '4' ? NarrowFormat{4, 3}
                         : NarrowFormat{5, 2};
  }

  LADDER_HOST_DEVICE double decode(unsigned bits) const {
    const unsigned magnitude = bits & nan(), exponent = magnitude >> mantissa_bits;
    const unsigned steps = (magnitude & ((1U << mantissa_bits) - 1)) | (exponent > 0)
                                                                           << mantissa_bits;
    double value = steps * power_of_two(exponent + (exponent == 0) - bias() - mantissa_bits);
    if (magnitude > largest())
      value = magnitude == largest() + 1 && magnitude != nan() ? INFINITY : NAN;
    return bits > nan() ? -value : value;
  }

  /// Rounds to the nearest. As in CUDA, what is too large becomes infinite in 16 bits, and the
  /// largest value in 8.
  unsigned encode(double value) const {
    if (std::isnan(value)) return nan();
    const unsigned magnitude = overflows(value) ? largest() + (mantissa_bits > 3) : rounded(value);
    return std::signbit(value) ? magnitude + nan() + 1 : magnitude;
  }

  bool overflows(double value) const {
    return std::abs(value) >= 0x1p128 || rounded(value) > largest();
  }

 private:
  LADDER_HOST_DEVICE static double power_of_two(int exponent) {
    const std::uint64_t bits = static_cast<std::uint64_t>(exponent + 1023) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
  }

  LADDER_HOST_DEVICE int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  LADDER_HOST_DEVICE unsigned nan() const { return (1U << (exponent_bits + mantissa_bits)) - 1; }
  /// e4m3 has no infinity, and gives all its other codes to numbers.
  LADDER_HOST_DEVICE unsigned largest() const {
    return nan() - (exponent_bits == 4 ? 1 : 1U << mantissa_bits);
  }

  unsigned rounded(double value) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const int own = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
    const int exponent = own > 1 - bias() ? own : 1 - bias();
    const auto steps = std::lrint(std::abs(value) * power_of_two(mantissa_bits - exponent));
    return ((exponent + bias() - 1) << mantissa_bits) + steps;
  }
};

}  // namespace ladder
