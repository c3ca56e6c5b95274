// Answers that were slow to compute, kept on disk for the same program and inputs.
#pragma once

#include <functional>

#include "ladder/problem.hpp"

namespace ladder {

/// The answers from an earlier run, or else from `compute`. A cache that is damaged or cannot be
/// written only costs time.
Arrays cached_answers(const Problem& problem, const Instance& instance,
                      const std::function<Arrays()>& compute);

}  // namespace ladder
