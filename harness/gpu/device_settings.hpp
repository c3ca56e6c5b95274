// What a variant can set on the device that would outlast its launch.
#pragma once

#include <functional>

#include "ladder/stream.hpp"

namespace ladder {

/// See Gpu::save_settings. `pristine` is a stream whose attributes nobody has set.
std::function<void()> save_device_settings(Stream stream, Stream pristine);

void release_persisting_lines();

enum class Priority { usual, highest };

void set_priority(Stream stream, Priority priority);

}  // namespace ladder
