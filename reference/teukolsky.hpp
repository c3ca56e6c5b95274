// The point-particle source of the Teukolsky equation, as docs/teukolsky.md defines it.
#pragma once

#include <complex>

#include "reference/teukolsky_coefficients.hpp"

namespace reference::teukolsky {

using Complex = std::complex<double>;

/// Further than this many widths from the particle, the source is only required to be small.
inline constexpr double kCheckedWidths = 20;

/// F, the part of the source that depends on the field point alone.
Complex field_factor(const Constants<double>& given, double r, double th);

struct Sample {
  Complex value;
  /// What errors are measured against, since the value has zeros. Taken at kCheckedWidths for a
  /// point that lies beyond.
  double scale;
  bool beyond;
};

/// The source at one time step.
class Source {
 public:
  Source(const Constants<double>& given, const Particle<double>& particle);

  const Coefficients<Complex>& coefficients() const { return c_; }
  /// `factor` is the point's field_factor, which all steps share.
  Sample at(double r, double th, Complex factor) const;

 private:
  Constants<double> given_;
  Particle<double> particle_;
  Coefficients<Complex> c_;
  Coefficients<double> moduli_;
};

}  // namespace reference::teukolsky
