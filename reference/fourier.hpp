// The structure factor of a point cloud, in plain double precision.
#pragma once

#include <array>
#include <complex>
#include <span>

namespace reference {

/// The sum over atoms of weight * exp(+2 pi i k.r). `points` holds x, y, z for each atom. Empty
/// `weights` are all 1.
std::complex<double> structure_factor(std::span<const double> points,
                                      std::span<const double> weights,
                                      const std::array<double, 3>& k);

}  // namespace reference
