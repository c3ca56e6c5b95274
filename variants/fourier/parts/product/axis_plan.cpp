#include "variants/fourier/parts/product/axis_plan.hpp"

#include <algorithm>

#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/nufft/line_fft.hpp"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

/// The relative error of a fine cell, rounded to float32 and transformed.
constexpr double kCellRounding = 2.5e-7;

/// The narrowest window that keeps ghosts under `limit`.
std::optional<Plan> plan_line(int side, double upsampling, double limit) {
  constexpr int kNarrowest = 5, kWidest = 12;
  const int length = fine_size(std::max<double>(kWidest, upsampling * side));
  if (!shape_line(length)) return std::nullopt;
  for (int width = kNarrowest; width <= kWidest; ++width) {
    const Plan plan = make_plan({side, 1, 1}, {length, 1, 1}, width);
    if (model_error(plan, kCellRounding).ghost <= limit) return plan;
  }
  return std::nullopt;
}

}  // namespace

std::optional<AxisPlan> axis_plan(const Args& shapes, const ladder::Card& card) {
  // No sum exceeds sqrt(atoms) times the check's scale, and ghosts come from both sides.
  const double limit = shapes.tolerance / std::sqrt(2.0 * static_cast<double>(shapes.atoms + 1));
  if (limit < kCellRounding) return std::nullopt;
  std::vector<AxisPlan> plans;
  for (int axis = 0; axis < kAxes; ++axis) {
    // Each atom is summed into as many planes whichever the axis, so a short one saves little.
    if (2 * shapes.grid[axis] < std::ranges::max(shapes.grid.values)) continue;
    Args plane = shapes;
    plane.grid[axis] = 1;
    const int faster = axis == 0 ? 1 : 0, slower = axis == 2 ? 1 : 2;
    for (const double upsampling : {1.25, 1.5, 2.0}) {
      const std::optional<Plan> line = plan_line(shapes.grid[axis], upsampling, limit);
      if (!line) continue;
      for (const int blocks : {kMostRepeats, kMostRepeats / 2}) {
        for (const int strip_axis : {faster, slower}) {
          plans.push_back({axis, *line, plane.grid,
                           make_tiling(plane, kMostRepeats, blocks, strip_axis, slower, 1)});
        }
      }
    }
  }
  if (plans.empty()) return std::nullopt;
  return std::ranges::min(
      plans, {}, [&](const AxisPlan& plan) { return one_axis_microseconds(shapes, plan, card); });
}

}  // namespace fourier
