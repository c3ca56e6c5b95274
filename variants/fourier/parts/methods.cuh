#pragma once

#include "ladder/choice.hpp"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {

/// Those that meet the tolerance wherever the atoms are. They refer to `shapes` and `setup`.
ladder::Methods<Args> methods_in_double(const Args& shapes, const ladder::Setup& setup);

/// Adds the pipelines that serve atoms of such a `pile_up`, or of an unknown one if it is 0.
void add_methods_in_float(const Args& shapes, const ladder::Setup& setup, double pile_up,
                          ladder::Methods<Args>& methods);

}  // namespace fourier
