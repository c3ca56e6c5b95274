#include "reference/fourier.hpp"

#include <cmath>
#include <numbers>

namespace reference {

std::complex<double> structure_factor(std::span<const double> points,
                                      std::span<const double> weights,
                                      const std::array<double, 3>& k) {
  std::complex<double> sum = 0;
  for (std::size_t atom = 0; atom < points.size() / 3; ++atom) {
    double turns = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Whole turns are dropped before the product is rounded, so far-away atoms keep their phase.
      const double r = points[3 * atom + axis];
      turns += std::fma(k[axis], r, -std::rint(k[axis] * r));
    }
    const double weight = weights.empty() ? 1 : weights[atom];
    sum += weight * std::polar(1.0, 2 * std::numbers::pi * turns);
  }
  return sum;
}

}  // namespace reference
