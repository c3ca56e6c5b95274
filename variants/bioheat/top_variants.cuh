// The variants that `best` picks from.
#pragma once

#include "variants/bioheat/bioheat.hpp"

namespace bioheat {

/// Serves every shape and card.
Launcher graph_of_steps(const Args& shapes, const ladder::Setup& setup);

bool bricks_fit(const Grid& grid, const ladder::Card& card);
Launcher resident_bricks(const Args& shapes, const ladder::Setup& setup);

inline constexpr int kMostDepth = 3;

struct FusedOptions {
  /// Steps a pass.
  int depth = kMostDepth;
  bool skip_fixed = true;
};

bool has_fused_steps(const ladder::Card& card);
Launcher fused_steps(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

bool has_tile_copies(const ladder::Card& card);
Launcher tile_copies(const Args& shapes, const ladder::Setup& setup);

}  // namespace bioheat
