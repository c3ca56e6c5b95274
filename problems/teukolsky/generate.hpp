#pragma once

#include "ladder/problem.hpp"

namespace teukolsky {

/// A stretch of a geodesic, and radii and angles around it.
void generate(ladder::Instance& instance);

/// Moves the particle, the angles and the window of radii a little.
void perturb(ladder::Instance& instance, ladder::Random& random);

}  // namespace teukolsky
