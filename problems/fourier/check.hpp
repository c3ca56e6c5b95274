// The answers to `fourier`, and how an output is held to them.
#pragma once

#include "ladder/problem.hpp"

namespace fourier {

/// The plain reference at every k.
ladder::Arrays answers(const ladder::Instance& instance);

/// The CPU's non-uniform FFT, for where the reference would take too long.
ladder::Oracle oracle();

/// The error is the larger of the check's two measures, each scaled to the tolerance.
ladder::Comparison compare(const ladder::Instance& instance, const ladder::Arrays& outputs,
                           const ladder::Arrays& answers);

}  // namespace fourier
