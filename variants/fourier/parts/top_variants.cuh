// The variants that `best` picks from, besides the pipeline of nufft/pipeline.cuh.
#pragma once

#include "variants/fourier/parts/nufft/plan.hpp"
#include "variants/fourier/parts/product/axis_plan.hpp"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

/// These three work in double, and serve any tolerance.
Launcher tensor_product(const Args& shapes, const ladder::Setup& setup, const Tiling& tiling);
Launcher nufft_atomics(const Args& shapes, const ladder::Setup& setup);
Launcher sorted_double(const Args& shapes, const ladder::Setup& setup);

/// The NUFFT along one axis and the direct sum along the others. Its plan holds for any atoms.
Launcher one_axis(const Args& shapes, const ladder::Setup& setup, const AxisPlan& plan);

}  // namespace fourier
