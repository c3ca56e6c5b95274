// The variants that `best` picks from. Both expect planes to search, not given maxima.
#pragma once

#include "variants/peak/peak.hpp"

namespace peak {

/// Gives each plane `lanes` lanes of a warp, a power of two; 0 picks by the plane's size.
Launcher lane_groups(const Args& shapes, int lanes = 0);

/// Gives each block `piece` elements of a plane; 0 picks by the plane's size.
Launcher split_planes(const Args& shapes, int piece = 0);

}  // namespace peak
