// How far an output lies from its answer, element by element. The CPU and the card run this code.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/element.hpp"

namespace ladder {

/// An element passes when |output - answer| <= absolute + relative * |answer|.
struct ErrorBound {
  double absolute = 0;
  double relative = 0;
  /// The size of a typical answer. An answer counts as no smaller when its relative error is taken,
  /// or those that happen to be near zero would be all that the figure showed.
  double scale = 0;

  /// The relative error that an answer of this size may have. It is greatest at `scale`.
  double relative_at(double size) const { return (absolute + relative * size) / fmax(size, scale); }
};

struct Deviation {
  static constexpr std::int64_t kNone = INT64_MAX;

  double absolute = 0;
  double relative = 0;
  std::int64_t first_wrong = kNone;

  LADDER_HOST_DEVICE void merge(const Deviation& other) {
    absolute = fmax(absolute, other.absolute);
    relative = fmax(relative, other.relative);
    if (other.first_wrong < first_wrong) first_wrong = other.first_wrong;
  }
};

/// One field of an output and of its answer, which are of one type and size and in one memory.
struct ArrayPair {
  Field field;
  int stride = 0;
  std::int64_t size = 0;
  ErrorBound bound = {};
  const std::byte* output = nullptr;
  const std::byte* answer = nullptr;

  LADDER_HOST_DEVICE Deviation deviation_at(std::int64_t i) const {
    const Type type = field.type;
    const std::int64_t at = i * stride + field.offset;
    if (same_bits(type, output + at, answer + at, 0)) return {};
    const Complex<double> got = element(type, output + at, 0),
                          wanted = element(type, answer + at, 0);
    const double size_wanted = modulus(wanted);
    if (got.re == wanted.re && got.im == wanted.im && !is_exact(type)) return {};
    if (std::isnan(modulus(got)) && std::isnan(size_wanted)) return {};
    const double error = modulus(got - wanted);
    if (!std::isfinite(error)) return {INFINITY, INFINITY, i};
    const bool right = !is_exact(type) && error <= bound.absolute + bound.relative * size_wanted;
    return {error, error / fmax(size_wanted, bound.scale), right ? Deviation::kNone : i};
  }
};

}  // namespace ladder
