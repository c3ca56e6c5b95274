// Picks the method that promises to be quickest, among those that the shape and the card allow.
#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/solvers.hpp"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

using ladder::Card;

Launcher in_fused_passes(const Args& shapes, const ladder::Setup& setup, const AxisOrder& order) {
  const FusedOptions options{.trim = without_fixed_ends, .orientation = turned(shapes.grid, order)};
  if (has_tile_copies(setup.card)) return tile_copies(shapes, setup, options);
  if (has_fused_steps(setup.card)) return fused_steps(shapes, setup, options).noting("skip_fixed");
  return direct_loads(shapes, setup, options).noting("direct_loads");
}

const ladder::AddBest<Args> variant(
    {.name = "best",
     .parent = "turned_axes",
     .change = "picks by shape and card",
     .sources = with_fused_passes(
         {"10_kernel_loop.cu", "11_resident_bricks.cu", "12_fused_steps.cu", "13_skip_fixed.cu",
          "14_tile_copies.cu", "15_fitted_bricks.cu", "16_turned_axes.cu", "17_direct_loads.cu",
          "parts/brick_plan.cpp", "parts/brick_plan.hpp", "parts/columns.cuh",
          "parts/halo_exchange.cuh", "parts/quads.cuh"})},
    methods, cpu_threads, cpu_seconds);

}  // namespace

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup) {
  ladder::Methods<Args> all;
  if (const std::optional<BrickPlan> plan = plan_bricks(shapes, setup.card)) {
    all.push_back(
        {"fitted_bricks",
         [&, plan](const Card& card) { return estimate_fitted_bricks(shapes, *plan, card); },
         [&, plan] { return fitted_bricks(shapes, setup, *plan); }});
  }
  if (const double filled = bricks_fill(shapes.grid, setup.card); filled <= 1) {
    all.push_back(
        {"resident_bricks",
         [&, filled](const Card& card) { return estimate_resident_bricks(shapes, filled, card); },
         [&] { return resident_bricks(shapes, setup); }});
  }
  for (const AxisOrder& order : usable_orders(shapes.grid)) {
    const Layout layout = Layout::padded(shapes.grid, order);
    const std::string axes = {'/', "xyz"[order[0]], "xyz"[order[1]], "xyz"[order[2]]};
    all.push_back({order == kAsGiven ? "tile_copies" : "turned_axes" + axes,
                   [&, layout, planes = trimmed_planes(shapes, layout, setup.card)](
                       const Card& card) { return estimate_fused(shapes, layout, planes, card); },
                   [&, order] { return in_fused_passes(shapes, setup, order); }});
    all.push_back(
        {"kernel_loop" + axes,
         [&, layout](const Card& card) { return estimate_kernel_loop(shapes, layout, card); },
         [&, order] { return kernel_loop(shapes, setup, turned(shapes.grid, order)); }});
  }
  return all;
}

}  // namespace bioheat
