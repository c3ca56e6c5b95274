// Outputs whose length depends on the data, or whose order does not matter, in one agreed form.
#pragma once

#include "ladder/problem.hpp"

namespace ladder {

/// Whether right outputs can differ in more than their rounding.
bool has_free_form(const Problem& problem);

/// The bytes of one step along the array's first axis.
std::size_t row_bytes(const Array& array);

/// The rows of `output` that its length output says are used, within what the array holds.
std::int64_t used_rows(const Output& output, const Arrays& outputs);

/// With zeros past each output's length, and sorted rows where any order will do.
Arrays canonical(const Problem& problem, Arrays outputs);

/// The same for outputs whose canonical forms have the same bits. It is far quicker than sorting.
std::uint64_t canonical_digest(const Problem& problem, const Arrays& outputs);

}  // namespace ladder
