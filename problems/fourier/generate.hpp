#pragma once

#include "ladder/problem.hpp"

namespace fourier {

/// The side of the generated crystals' unit cell, in nm.
inline constexpr double kAluminiumLattice = 0.405;

/// Atoms and weights as the parameters `layout`, `weighting` and `precision` say.
void generate(ladder::Instance& instance);

/// Moves most of the atoms together, which keeps clusters and Bragg peaks.
void perturb(ladder::Instance& instance, ladder::Random& random);

}  // namespace fourier
