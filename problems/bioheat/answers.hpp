// The reference's answers and the check against them.
#pragma once

#include "ladder/problem.hpp"

namespace bioheat {

ladder::Arrays answers(const ladder::Instance& instance);

/// Every error must be within 1e-4 of the reference's largest change, plus 1e-5 K.
ladder::Comparison compare(const ladder::Instance& instance, const ladder::Arrays& outputs,
                           const ladder::Arrays& answers);

}  // namespace bioheat
