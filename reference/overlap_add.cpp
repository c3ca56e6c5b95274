#include "reference/overlap_add.hpp"

namespace reference {

std::complex<double> OverlapAdd::at(std::int64_t c, std::int64_t position) const {
  std::complex<double> sum = 0;
  // The pairs with e + hop d = position.
  for (std::int64_t e = position % hop; e < E && e <= position; e += hop) {
    const std::int64_t d = (position - e) / hop;
    if (z_step * d >= R) continue;
    for (std::int64_t a = 0; a < A; ++a) {
      for (std::int64_t b = 0; b < B; ++b) {
        const std::complex<double> tap = y[((a * C + c) * E + e) * B + b];
        const std::complex<double> sample = z[(a * R + z_step * d) * B + b];
        sum += tap * sample;
      }
    }
  }
  return sum;
}

}  // namespace reference
