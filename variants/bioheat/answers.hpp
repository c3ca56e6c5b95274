// The reference's answers and the check against them.
#pragma once

#include "ladder/problem.hpp"
#include "reference/bioheat.hpp"

namespace bioheat {

/// Needs settled labels and tissues.
reference::Body body_of(const ladder::Instance& instance);

ladder::Arrays answers(const ladder::Instance& instance);

/// Every error must be within 1e-4 of the reference's largest change, plus 1e-5 K.
ladder::Comparison compare(const ladder::Instance& instance, const ladder::Arrays& outputs,
                           const ladder::Arrays& answers);

}  // namespace bioheat
