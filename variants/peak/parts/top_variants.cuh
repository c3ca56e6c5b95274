// The variants that `best` picks from. All expect planes to search, not given maxima.
#pragma once

#include "problems/peak/peak.hpp"

namespace peak {

/// Gives each plane `lanes` lanes of a warp, a power of two; 0 picks by the plane's size.
Launcher lane_groups(const Args& shapes, int lanes = 0);

/// The elements of the tile that streamed_tiles stages whole planes in.
inline constexpr int kTileSize = 8192;
Launcher streamed_tiles(const Args& shapes);

/// Gives each block `piece` elements of a plane; 0 picks by the plane's size.
Launcher split_planes(const Args& shapes, int piece = 0);

}  // namespace peak
