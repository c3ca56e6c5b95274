#pragma once

#include "ladder/problem.hpp"

namespace ladder {

/// By the problem's own check, or else element by element against its tolerance.
Comparison compare_outputs(const Problem& problem, const Instance& instance, const Arrays& outputs,
                           const Arrays& answers);

/// Why a comparison failed, in a line.
std::string describe_failure(const Comparison& comparison);

}  // namespace ladder
