// Pairs the rows of an output in any order with those of its answer.
#pragma once

#include <vector>

#include "check/deviation.hpp"
#include "ladder/array.hpp"

namespace ladder {

/// Both arrays have their first `rows` sorted, but rounding may have swapped rows whose first
/// numbers are nearly equal. Moves each such row of `output` to the place of the answer that it
/// matches, as far as the first answer that none does. `fields` holds each field with its bound.
void match_rows(const Array& output, const Array& answer, std::int64_t rows,
                const std::vector<ArrayPair>& fields);

}  // namespace ladder
