// How long each method would take, so that `best` can compare them. The constants are fitted on an
// H100; other cards differ by their number of multiprocessors.
#pragma once

#include "variants/bioheat/parts/layout.hpp"

namespace bioheat {

/// A method's time for the whole run, with the body turned the way that suits it.
struct Estimate {
  AxisOrder order;
  double microseconds;
};

Estimate estimate_fused(const Args& shapes, const ladder::Card& card);
Estimate estimate_kernel_loop(const Args& shapes, const ladder::Card& card);
/// `filled` is the share of the card that its bricks take, at most 1.
double estimate_resident_bricks(const Args& shapes, double filled);

}  // namespace bioheat
