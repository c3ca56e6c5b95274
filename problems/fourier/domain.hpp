// What the problem accepts. Its declaration and the library both refuse the rest through these
// functions, with an InputError. An Instance beside an array only names files in the message.
#pragma once

#include "problems/fourier/fourier.hpp"

namespace fourier {

/// The sums are rounded to float32.
inline constexpr double kTightestTolerance = 1e-7;

std::vector<ladder::Parameter> parameters();

using Reader = decltype(ladder::Input::read);

/// The arrays. Readers are arguments, so that the library need not link them.
std::vector<ladder::Input> inputs(const Reader& read_points = {}, const Reader& read_weights = {});
std::vector<ladder::Output> outputs();

void require_valid_sizes(const ladder::Instance& instance);
void require_valid_points(const ladder::Instance& instance, const Args& args);
void require_valid_weights(const ladder::Instance& instance, const Args& args);

}  // namespace fourier
