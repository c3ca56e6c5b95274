// What later steps and `best` take from the steps that define it.
#pragma once

#include "variants/bioheat/parts/brick_plan.hpp"
#include "variants/bioheat/parts/conversions.cuh"
#include "variants/bioheat/parts/fused/pieces.hpp"

namespace bioheat {

/// Serves every shape and card.
Launcher kernel_loop(const Args& shapes, const ladder::Setup& setup,
                     const Orientation& orientation);

/// The share of the card that the bricks would take, at one to a multiprocessor. Over 1, they do
/// not fit.
double bricks_fill(const Grid& grid, const ladder::Card& card);
Launcher resident_bricks(const Args& shapes, const ladder::Setup& setup);

Launcher fitted_bricks(const Args& shapes, const ladder::Setup& setup, const BrickPlan& plan);

/// Cuts off the ends of columns where every voxel is of a fixed tissue.
std::vector<fused::Piece> without_fixed_ends(const std::vector<fused::Piece>& columns,
                                             const Args& shapes, const Layout& layout);

/// The planes of the busiest block after that; roughly, and for whole columns, if the labels are
/// not known.
double trimmed_planes(const Args& shapes, const Layout& layout, const ladder::Card& card);

struct FusedOptions {
  /// Steps a pass.
  int depth = fused::kMostDepth;
  /// If set, gives the parts of the columns that can change.
  decltype(&without_fixed_ends) trim = nullptr;
  Orientation orientation = {};
};

bool has_fused_steps(const ladder::Card& card);
Launcher fused_steps(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

bool has_tile_copies(const ladder::Card& card);
Launcher tile_copies(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

/// Serves every card.
Launcher direct_loads(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options);

Orientation turned(const Grid& given, const AxisOrder& order);

/// Those in which a plane stays small enough to index.
std::vector<AxisOrder> usable_orders(const Grid& given);

/// For fused passes.
AxisOrder quickest_order(const Args& shapes, const ladder::Card& card);

}  // namespace bioheat
