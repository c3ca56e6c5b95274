// The two variants that the library calls. Neither reads a knob.
#pragma once

#include "problems/fourier/fourier.hpp"

namespace fourier {

/// Built only with nvcc.
Launcher best(const Args& shapes, const ladder::Setup& setup);

Launcher cpu_threads(const Args& shapes, const ladder::Setup& setup);

}  // namespace fourier
