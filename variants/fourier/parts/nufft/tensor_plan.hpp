#pragma once

#include <optional>

#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

/// The least fine extent from `at_least` up that is whole bins, and that the pruned FFT serves if
/// there is such a one.
int fine_size(double at_least);

/// The error of the tensor-core NUFFT: its aliasing and its float32 arithmetic.
ErrorModel tensor_error(const Plan& plan);

/// The coarsest fine grid that meets the tolerance with a window of `width`; none if float32
/// cannot. It serves atoms whose `pile_up` is known: their coherence over the fine cells for each
/// k. Without one, it leaves room for some clustering if it can.
std::optional<Plan> tensor_plan(const Args& shapes, int width = kFastWidth, double pile_up = 0);

}  // namespace fourier
