#include "variants/bioheat/parts/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ladder/choice.hpp"
#include "variants/bioheat/parts/fused/pieces.hpp"
#include "variants/bioheat/parts/rebasing.hpp"

namespace bioheat {
namespace {

const ladder::AddCosts costs(
#include "costs.inc"
);

/// The voxels that fall to each multiprocessor.
double share_of(const Grid& grid, const ladder::Card& card) {
  return static_cast<double>(grid.size()) / card.multiprocessors;
}

/// Into the layout, and out again.
double conversions(const Layout& layout, const ladder::Card& card) {
  return cost(card, "bioheat.conversion.launches") +
         share_of(layout.grid, card) * (layout.keeps_rows()
                                            ? cost(card, "bioheat.conversion.along_rows")
                                            : cost(card, "bioheat.conversion.across_rows"));
}

}  // namespace

double estimate_fused(const Args& shapes, const Layout& layout, double planes,
                      const ladder::Card& card) {
  const auto passes = static_cast<double>(ladder::ceil_div(shapes.steps, fused::kMostDepth));
  const bool direct = layout.is_as_given() && !is_long(shapes);
  const double ends = direct ? cost(card, "bioheat.fused.read_inputs") * share_of(layout.grid, card)
                             : conversions(layout, card);
  // The least of five rough estimates is too low, so turning has to promise a clear gain.
  const double margin = layout.keeps_order() ? 1 : cost(card, "bioheat.fused.turning_margin");
  return cost(card, "bioheat.fused.launch") + ends +
         passes * planes * cost(card, "bioheat.fused.plane") * margin;
}

double estimate_kernel_loop(const Args& shapes, const Layout& layout, const ladder::Card& card) {
  constexpr int kBoxWidth = 64, kBoxHeight = 8;
  // A thin body is bound by the lanes of its boxes, busy or not, and a thick one by memory.
  const Grid& grid = layout.grid;
  const double height = kBoxHeight * std::ceil(1.0 * grid.ny / kBoxHeight);
  const double lanes = share_of(grid.padded(kBoxWidth), card) * height / grid.ny;
  const double step = cost(card, "bioheat.kernel_loop.barrier") +
                      std::max(cost(card, "bioheat.kernel_loop.voxel") * share_of(grid, card),
                               cost(card, "bioheat.kernel_loop.lane") * lanes);
  return cost(card, "bioheat.kernel_loop.launch") + conversions(layout, card) +
         step * static_cast<double>(shapes.steps);
}

double estimate_resident_bricks(const Args& shapes, double filled, const ladder::Card& card) {
  return cost(card, "bioheat.resident.launch") +
         (cost(card, "bioheat.resident.step") + cost(card, "bioheat.resident.crowding") * filled) *
             static_cast<double>(shapes.steps);
}

/// A step is bound by shared memory, and then by the trip through L2.
double estimate_fitted_bricks(const Args& shapes, const BrickPlan& plan, const ladder::Card& card) {
  const BrickShape& shape = plan.shape;
  // Eight threads read their stacks at once, and meet in a bank if a row ends among them.
  const int width = shape.sides[0];
  const double conflicts = std::min(1.0, (8.0 - std::gcd(width, 8)) / width);
  const double exchange = shape.bricks() > 1
                              ? cost(card, "bioheat.fitted.trip") +
                                    cost(card, "bioheat.fitted.fetch_stack") * shape.halo()
                              : 0;
  const double step =
      cost(card, "bioheat.fitted.barrier") +
      (cost(card, "bioheat.fitted.update_stack") +
       cost(card, "bioheat.fitted.conflict") * conflicts) *
          shape.stacks() +
      (BrickShape::all_in_registers(plan.stacks_each) ? 0
                                                      : cost(card, "bioheat.fitted.few_warps")) +
      exchange;
  // Loads are coalesced only if threads follow the caller's rows.
  const double load = cost(card, "bioheat.fitted.load_stack") * (shape.stacks() + shape.halo()) *
                      (plan.order[0] == 0 ? 1 : 2);
  const double voxels = kQuad * shape.stacks() * shape.bricks();
  return cost(card, "bioheat.fitted.launch") + load +
         cost(card, "bioheat.fitted.load_voxel") * voxels + exchange +
         step * static_cast<double>(shapes.steps);
}

}  // namespace bioheat
