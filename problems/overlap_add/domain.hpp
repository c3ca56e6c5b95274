// What the problem accepts. Its declaration and the library both refuse the rest through these
// functions, with an InputError.
#pragma once

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

std::vector<ladder::Parameter> parameters();

using Reader = decltype(ladder::Input::read);

/// The arrays. Readers are arguments, so that the library need not link them.
std::vector<ladder::Input> inputs(const Reader& read_y = {}, const Reader& read_z = {});
std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& formats = {});

/// Sets the parameter `length`, which the output's shape names.
Sizes settle_sizes(ladder::Instance& instance);

/// An upper bound on the moduli of `y`, which must be finite.
double largest_tap(const ladder::Instance& instance);

/// `samples` holds z's real and imaginary parts in turn. They must be finite, and so must the sums.
void require_valid_samples(const Sizes& sizes, const float* samples, double largest_tap);

}  // namespace overlap_add
