// The host side of 03_kept_buffers.cu, for the steps that change only its kernel.
#pragma once

#include <functional>

#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/row_call.hpp"

namespace teukolsky {

/// Enqueues a kernel that fills `out`. `grid` holds all the radii. Both are in device memory.
using LaunchRow = std::function<void(const RowCall&, const double* grid, Value* out, Stream)>;

/// Calls `launch_row` for each row, and copies the row back.
Launcher with_kept_buffers(const Args& shapes, LaunchRow launch_row);

}  // namespace teukolsky
