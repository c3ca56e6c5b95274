#pragma once

#include "gpu/gpu.hpp"

namespace ladder {

/// The most operations a second of one of the tensor units in Flops; 0 if it cannot be measured
/// here.
double measure_tensor_ceiling(Gpu& gpu, FlopsField unit);

}  // namespace ladder
