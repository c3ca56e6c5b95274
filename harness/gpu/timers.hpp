#pragma once

#include <functional>
#include <memory>

#include "gpu/gpu.hpp"

namespace ladder {

/// Kernels of this name are the marks between launches on the device's timeline.
inline constexpr const char* kMarkKernel = "ladder_timeline_mark";

/// Null where CUPTI will not trace. `mark` runs a kMarkKernel alone on the device, and waits for
/// it.
std::unique_ptr<DeviceTimer> start_cupti_timer(std::function<void()> mark);

/// Sees only the work in `stream` and in streams that it waits for, gaps included.
std::unique_ptr<DeviceTimer> start_event_timer(Stream stream);

}  // namespace ladder
