#pragma once

#include <optional>

#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

/// The least fine extent from `at_least` up that is whole bins, and that the pruned FFT serves if
/// there is such a one.
int fine_size(double at_least);

/// The error of the tensor-core NUFFT: its aliasing and its float32 arithmetic.
ErrorModel tensor_error(const Plan& plan);

/// The coarsest fine grid that meets the tolerance with room for some clustering of the atoms.
/// None if float32 cannot.
std::optional<Plan> tensor_plan(const Args& shapes);

}  // namespace fourier
