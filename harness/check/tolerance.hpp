// The error that an output may have: what its problem declares, and a default for the rest.
#pragma once

#include "check/deviation.hpp"
#include "ladder/problem.hpp"
#include "ladder/variant.hpp"

namespace ladder {

/// The median size of the answers that are finite and not zero, from a sample; 0 if there are none.
double typical_size(const Array& answer);

/// The largest size of an answer that is finite.
double largest_size(const Array& answer);

/// What the default tolerance of one output on one draw goes by.
struct ToleranceFacts {
  Type type;
  std::int64_t elements = 1;
  /// An estimate of the terms that are summed into each element.
  double terms = 1;
  /// The size of the largest input.
  double most_terms = 0;
  double typical_size = 0;
  /// The greatest typical size on any draw of like inputs.
  double greatest_size = 0;
  /// On a draw with uneven inputs, the largest answer.
  double largest_size = 0;
  bool one_signed = false;
  bool narrow_inputs = false;
};

ErrorBound error_bound(const Tolerance& declared, const ToleranceFacts& facts, Precision precision);

}  // namespace ladder
