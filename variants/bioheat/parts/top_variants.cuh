// The variants that `best` picks from.
#pragma once

#include "variants/bioheat/parts/brick_plan.hpp"
#include "variants/bioheat/parts/fused/pieces.hpp"

namespace bioheat {

/// Serves every shape and card.
Launcher kernel_loop(const Args& shapes, const ladder::Setup& setup, const AxisOrder& order);

/// The share of the card that the bricks would take. Over 1, they do not fit.
double bricks_fill(const Grid& grid, const ladder::Card& card);
Launcher resident_bricks(const Args& shapes, const ladder::Setup& setup);

Launcher fitted_bricks(const Args& shapes, const ladder::Setup& setup, const BrickPlan& plan);

struct FusedOptions {
  /// Steps a pass.
  int depth = fused::kMostDepth;
  bool skip_fixed = true;
  AxisOrder order = kAsGiven;
};

bool has_fused_steps(const ladder::Card& card);
Launcher fused_steps(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

bool has_tile_copies(const ladder::Card& card);
Launcher tile_copies(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

}  // namespace bioheat
