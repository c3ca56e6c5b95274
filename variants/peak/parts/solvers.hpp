// The two variants that the library calls. Neither reads a knob.
#pragma once

#include "problems/peak/peak.hpp"

namespace peak {

/// Built only with nvcc.
Launcher best(const Args& shapes, const ladder::Setup& setup);

Launcher cpu_threads(const Args& shapes, const ladder::Setup& setup);

}  // namespace peak
