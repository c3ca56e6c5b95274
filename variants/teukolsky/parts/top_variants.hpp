// The variants that `best` picks from.
#pragma once

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

Launcher kernel_loop(const Args& shapes, const ladder::Card& card);

inline constexpr int kStepsPerTile = 4;
Launcher flat_tiles(const Args& shapes, int steps_per_tile = kStepsPerTile);

}  // namespace teukolsky
