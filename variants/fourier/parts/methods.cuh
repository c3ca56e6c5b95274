#pragma once

#include "ladder/choice.hpp"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {

/// Those that meet the tolerance wherever the atoms are. They refer to `shapes` and `setup`.
ladder::Methods<Args> methods_in_double(const Args& shapes, const ladder::Setup& setup);

}  // namespace fourier
