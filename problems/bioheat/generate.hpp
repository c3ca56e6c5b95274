// The inputs of the cases.
#pragma once

#include "ladder/problem.hpp"

namespace bioheat {

/// A body with one fixed medium, a rough start, a focused source and a sink.
void generate(ladder::Instance& instance);

/// Roughens the start and weakens the source and the sink.
void perturb(ladder::Instance& instance, ladder::Random& random);

}  // namespace bioheat
