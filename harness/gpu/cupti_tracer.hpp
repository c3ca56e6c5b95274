// The device's timeline, from CUPTI's activity records.
#pragma once

#include <functional>
#include <memory>

#include "gpu/gpu.hpp"

namespace ladder {

/// Kernels of this name are the marks between launches on the device's timeline.
inline constexpr const char* kMarkKernel = "ladder_timeline_mark";

/// Null where CUPTI will not trace. `mark` runs a kMarkKernel alone on the device, and waits for
/// it.
std::unique_ptr<Tracer> start_cupti_tracer(std::function<void()> mark);

}  // namespace ladder
