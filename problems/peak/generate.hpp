#pragma once

#include "ladder/problem.hpp"

namespace peak {

/// Noisy peaks, some on borders and some tied.
void generate(ladder::Instance& instance);

/// Turns planes half round and dims them, which keeps their ties and borders.
void perturb(ladder::Instance& instance, ladder::Random& random);

}  // namespace peak
