// How long each method should take, from the call until the sums are done. `ladder refit` fits the
// costs, and costs.txt has an H100's.
#pragma once

#include "variants/fourier/parts/nufft/window.hpp"
#include "variants/fourier/parts/product/axis_plan.hpp"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

double product_microseconds(const Args& shapes, const Tiling& tiling, const ladder::Card& card);
double one_axis_microseconds(const Args& shapes, const AxisPlan& plan, const ladder::Card& card);
double atomics_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card);
double sorted_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card);

/// The NUFFT in float, with the staged sort or the direct one, as a chain or as a graph.
double tensor_microseconds(const Args& shapes, const Plan& plan, bool staged_sort, bool chained,
                           const ladder::Card& card);

}  // namespace fourier
