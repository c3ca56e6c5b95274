// The variants that `best` picks from.
#pragma once

#include "variants/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// Works on host memory, and is built without nvcc too.
Launcher cpu_threads(const Args& shapes);

Launcher kernel_loop(const Args& shapes, const ladder::Card& card);

inline constexpr int kStepsPerTile = 4;
Launcher register_tile(const Args& shapes, int steps_per_tile = kStepsPerTile);
Launcher flat_tiles(const Args& shapes, int steps_per_tile = kStepsPerTile);

}  // namespace teukolsky
