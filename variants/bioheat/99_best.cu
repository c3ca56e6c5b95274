// Picks the method that promises to be quickest, among those that the shape and the card allow.
#include <cmath>

#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/solvers.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

const AddVariant variant({.name = "best", .parent = "naive", .change = "picks by shape and card"},
                         best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  const ladder::Card& card = setup.card;
  const std::optional<BrickPlan> plan = plan_bricks(shapes, card);
  const Estimate passes = estimate_fused(shapes, card), loop = estimate_kernel_loop(shapes, card);
  const double fitted = plan ? plan->microseconds : INFINITY;
  const double filled = bricks_fill(shapes.grid, card);
  const double resident = filled <= 1 ? estimate_resident_bricks(shapes, filled) : INFINITY;
  const double fused = has_fused_steps(card) ? passes.microseconds : INFINITY;
  const double least = std::min({fitted, resident, fused, loop.microseconds});

  if (least == fitted) return fitted_bricks(shapes, setup, *plan).noting("fitted_bricks");
  if (least == resident) return resident_bricks(shapes, setup).noting("resident_bricks");
  if (least != fused) return kernel_loop(shapes, setup, loop.order).noting("kernel_loop");
  const FusedOptions options{.order = passes.order};
  if (!has_tile_copies(card)) return fused_steps(shapes, setup, options).noting("skip_fixed");
  return tile_copies(shapes, setup, options)
      .noting(passes.order == kAsGiven ? "tile_copies" : "turned_axes");
}

}  // namespace bioheat
