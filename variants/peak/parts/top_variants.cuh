// The variants that `best` picks from. All expect planes to search, not given maxima.
#pragma once

#include "ladder/choice.hpp"
#include "problems/peak/peak.hpp"

namespace peak {

/// Gives each plane `lanes` lanes of a warp, a power of two; 0 picks by the plane's size.
Launcher lane_groups(const Args& shapes, int lanes = 0);

/// The elements of the tile that streamed_tiles stages whole planes in.
inline constexpr int kTileSize = 8192;
Launcher streamed_tiles(const Args& shapes);

/// Gives each block `piece` elements of a plane; 0 picks by the plane's size.
Launcher split_planes(const Args& shapes, int piece = 0);

/// What each of them does, for its estimate.
ladder::StreamingWork lane_groups_work(const Args& shapes);
ladder::StreamingWork streamed_tiles_work(const Args& shapes);
ladder::StreamingWork split_planes_work(const Args& shapes);

inline ladder::StreamingWork search_work(const Args& shapes, std::int64_t blocks,
                                         std::int64_t rounds) {
  return {4.0 * shapes.count * shapes.plane_size(), 1.0 * shapes.count, 1.0 * blocks, 1.0 * rounds};
}

}  // namespace peak
