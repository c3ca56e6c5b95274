#include "variants/bioheat/parts/estimates.hpp"

#include <algorithm>
#include <cmath>

#include "variants/bioheat/parts/fused/pieces.hpp"
#include "variants/bioheat/parts/rebasing.hpp"

namespace bioheat {
namespace {

constexpr double kLaunch = 10;

/// The voxels that fall to each multiprocessor.
double share_of(const Grid& grid, const ladder::Card& card) {
  return static_cast<double>(grid.size()) / card.multiprocessors;
}

/// Into the layout, and out again.
double conversions(const Layout& layout, const ladder::Card& card) {
  constexpr double kLaunches = 6, kAlongRows = 0.0015, kAcrossRows = 0.0019;
  return kLaunches + share_of(layout.grid, card) * (layout.keeps_rows() ? kAlongRows : kAcrossRows);
}

}  // namespace

double estimate_fused(const Args& shapes, const Layout& layout, const ladder::Card& card) {
  constexpr double kPlane = 0.9, kReadInputs = 0.0005;
  const auto passes = static_cast<double>(ladder::ceil_div(shapes.steps, fused::kMostDepth));
  const double planes = fused::planes_of_busiest(layout.grid, card.multiprocessors);
  const bool direct = layout.is_as_given() && !is_long(shapes);
  const double ends =
      direct ? kReadInputs * share_of(layout.grid, card) : conversions(layout, card);
  return kLaunch + ends + passes * planes * kPlane;
}

double estimate_kernel_loop(const Args& shapes, const Layout& layout, const ladder::Card& card) {
  constexpr double kBarrier = 2, kVoxel = 0.00115, kLane = 0.0007;
  constexpr int kBoxWidth = 64, kBoxHeight = 8;
  // A thin body is bound by the lanes of its boxes, busy or not, and a thick one by memory.
  const Grid& grid = layout.grid;
  const double height = kBoxHeight * std::ceil(1.0 * grid.ny / kBoxHeight);
  const double lanes = share_of(grid.padded(kBoxWidth), card) * height / grid.ny;
  const double step = kBarrier + std::max(kVoxel * share_of(grid, card), kLane * lanes);
  return kLaunch + conversions(layout, card) + step * static_cast<double>(shapes.steps);
}

double estimate_resident_bricks(const Args& shapes, double filled) {
  constexpr double kClearAndLoad = 12, kStep = 0.53, kCrowding = 0.22;
  return kLaunch + kClearAndLoad + (kStep + kCrowding * filled) * static_cast<double>(shapes.steps);
}

}  // namespace bioheat
