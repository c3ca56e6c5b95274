// A bank of interpolating filters, in plain double precision:
//
//     x[c][e + hop d] = sum over a, b, d, e of y[a][c][e][b] z[a][z_step d][b]
#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace reference {

struct OverlapAdd {
  /// [A, C, E, B]
  std::span<const std::complex<float>> y;
  /// [A, R, B]
  std::span<const std::complex<float>> z;
  std::int64_t A, B, C, E, R;
  std::int64_t hop;
  std::int64_t z_step;

  /// The output x[c][position].
  std::complex<double> at(std::int64_t c, std::int64_t position) const;
};

}  // namespace reference
