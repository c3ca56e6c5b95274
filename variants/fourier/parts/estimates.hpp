// How long each method should take, from the call until the sums are done. The constants are fitted
// to an H100 and scaled to other cards. They only have to tell which method is the quicker.
#pragma once

#include "variants/fourier/parts/nufft/window.hpp"
#include "variants/fourier/parts/product/axis_plan.hpp"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

double product_microseconds(const Args& shapes, const Tiling& tiling, const ladder::Card& card);
double one_axis_microseconds(const Args& shapes, const AxisPlan& plan, const ladder::Card& card);
double atomics_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card);
double sorted_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card);

/// The NUFFT in float, with the staged sort or the direct one.
double tensor_microseconds(const Args& shapes, const Plan& plan, bool staged_sort,
                           const ladder::Card& card);

}  // namespace fourier
