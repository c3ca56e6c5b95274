// The shapes that `check` and `survey` try, besides a problem's cases.
#pragma once

#include <vector>

#include "ladder/problem.hpp"

namespace ladder {

/// The problem's awkward shapes, then seeded random ones.
std::vector<Parameters> check_shapes(const Problem& problem, std::uint64_t seed);

/// `count` seeded shapes, from tiny to ten times the usual size.
std::vector<Parameters> survey_shapes(const Problem& problem, std::uint64_t seed, int count);

}  // namespace ladder
