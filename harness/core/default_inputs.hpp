// Inputs for a problem that does not say how to make them, or how to change them.
#pragma once

#include "ladder/problem.hpp"

namespace ladder {

/// How the default generator spreads values over an input's range.
enum class Pattern {
  uniform,
  /// The lower half, which for floats is the negative one. Its largest value comes first, and its
  /// smallest last.
  low,
  /// The upper half, rising. Its smallest value comes first.
  high,
  /// Close to the middle, but for its largest value, which comes last. Integers are mostly equal.
  spiked,
  /// Uniform, with integers that declare no range from 0 to the largest of their type.
  wide,
  /// Likewise from the least of their type.
  wide_signed,
};

/// The last of the patterns that draws this input in a way of its own.
Pattern widest_pattern(const Input& input);

/// A spiked pattern can have its extremes in so many other places. The first few are the furthest
/// apart, and no two are in the same lane of a warp.
inline constexpr int kProbes = 32;

/// Fills in every input that the instance lacks. A `probe`, from 0, moves a spiked pattern's peak.
void generate_inputs(const Problem& problem, Pattern pattern, Instance& instance,
                     std::optional<int> probe = {});

bool has_floats(Type type);

/// Scales floats by 0.75 to 0.95, and more towards the end, which moves an array's extremes there.
void rescale(const Array& array, Random& random);

/// Gives each element the value of a random one.
void resample(const Array& array, Random& random);

}  // namespace ladder
