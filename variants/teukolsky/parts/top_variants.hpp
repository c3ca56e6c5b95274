// The variants that `best` picks from.
#pragma once

#include "ladder/choice.hpp"
#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

Launcher kernel_loop(const Args& shapes, const ladder::Card& card);

Launcher separable(const Args& shapes);

inline constexpr int kStepsPerTile = 4;
Launcher register_tile(const Args& shapes, int steps_per_tile = kStepsPerTile);
Launcher flat_tiles(const Args& shapes, int steps_per_tile = kStepsPerTile);

/// What each of them does, for its estimate.
ladder::StreamingWork kernel_loop_work(const Args& shapes, const ladder::Card& card);
ladder::StreamingWork separable_work(const Args& shapes);
ladder::StreamingWork register_tile_work(const Args& shapes);
ladder::StreamingWork flat_tiles_work(const Args& shapes);

/// An item is an entry of a table, or the terms of a row.
inline ladder::StreamingWork source_work(const Args& shapes, std::int64_t items,
                                         std::int64_t blocks, std::int64_t rounds) {
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  return {sizeof(Value) * real(shapes.steps * shapes.points_per_step()), real(items), real(blocks),
          real(rounds)};
}

}  // namespace teukolsky
