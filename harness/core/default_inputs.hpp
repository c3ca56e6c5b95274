// Inputs for a problem that does not say how to make them.
#pragma once

#include <vector>

#include "ladder/problem.hpp"

namespace ladder {

void generate_uniform(const Problem& problem, Instance& instance);

/// Scales floating-point inputs. If there are none, redraws integers from their own array.
void perturb_values(const Problem& problem, Instance& instance, Random& random);

/// The problem's awkward shapes, then seeded random ones.
std::vector<Parameters> check_shapes(const Problem& problem, std::uint64_t seed);

/// `count` seeded shapes, from tiny to ten times the usual size.
std::vector<Parameters> survey_shapes(const Problem& problem, std::uint64_t seed, int count);

}  // namespace ladder
