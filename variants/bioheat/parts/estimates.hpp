// How long each method would take, so that `best` can compare them. `ladder refit` fits the
// costs, and costs.txt has an H100's.
#pragma once

#include "variants/bioheat/parts/brick_plan.hpp"
#include "variants/bioheat/parts/layout.hpp"

namespace bioheat {

/// Each is in microseconds, for the whole run. `planes` are those of a pass's busiest block.
double estimate_fused(const Args& shapes, const Layout& layout, double planes,
                      const ladder::Card& card);
double estimate_kernel_loop(const Args& shapes, const Layout& layout, const ladder::Card& card);
/// `filled` is the share of the card that its bricks take, at most 1.
double estimate_resident_bricks(const Args& shapes, double filled, const ladder::Card& card);
double estimate_fitted_bricks(const Args& shapes, const BrickPlan& plan, const ladder::Card& card);

}  // namespace bioheat
