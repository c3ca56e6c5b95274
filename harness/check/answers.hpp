// The right answers to an instance.
#pragma once

#include "check/solve.hpp"

namespace ladder {

/// From an audited oracle where one applies, else from the reference or the trusted variant.
Arrays compute_answers(const Problem& problem, const Instance& instance, LazyGpu& gpu);

}  // namespace ladder
