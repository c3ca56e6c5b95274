// Picks the method that promises to be quickest, among those that the shape and the card allow.
#include <cmath>

#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/solvers.hpp"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

const AddVariant variant({.name = "best",
                          .parent = "turned_axes",
                          .change = "picks by shape and card",
                          .sources = with_fused_passes(
                              {"10_kernel_loop.cu", "11_resident_bricks.cu", "12_fused_steps.cu",
                               "13_skip_fixed.cu", "14_tile_copies.cu", "15_fitted_bricks.cu",
                               "16_turned_axes.cu", "parts/brick_plan.cpp", "parts/brick_plan.hpp",
                               "parts/columns.cuh", "parts/halo_exchange.cuh", "parts/quads.cuh"})},
                         best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  const ladder::Card& card = setup.card;
  const std::optional<BrickPlan> plan = plan_bricks(shapes, card);
  const TimedOrder passes = quickest_order(shapes, card, estimate_fused);
  const TimedOrder loop = quickest_order(shapes, card, estimate_kernel_loop);
  const double fitted = plan ? plan->microseconds : INFINITY;
  const double filled = bricks_fill(shapes.grid, card);
  const double resident = filled <= 1 ? estimate_resident_bricks(shapes, filled) : INFINITY;
  const double fused = has_fused_steps(card) ? passes.microseconds : INFINITY;
  const double least = std::min({fitted, resident, fused, loop.microseconds});

  if (least == fitted) return fitted_bricks(shapes, setup, *plan).noting("fitted_bricks");
  if (least == resident) return resident_bricks(shapes, setup).noting("resident_bricks");
  if (least != fused) {
    return kernel_loop(shapes, setup, turned(shapes.grid, loop.order)).noting("kernel_loop");
  }
  const FusedOptions options{.trim = without_fixed_ends,
                             .orientation = turned(shapes.grid, passes.order)};
  if (!has_tile_copies(card)) return fused_steps(shapes, setup, options).noting("skip_fixed");
  return tile_copies(shapes, setup, options)
      .noting(passes.order == kAsGiven ? "tile_copies" : "turned_axes");
}

}  // namespace bioheat
