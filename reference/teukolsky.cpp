#include "reference/teukolsky.hpp"

#include <algorithm>

namespace reference::teukolsky {
namespace {

using std::numbers::pi;

/// A normalised Gaussian and its derivatives, and the bounds on them that make up the scale.
struct Smoothed {
  double d0, d1, d2;
  double bound0, bound1, bound2;
  bool beyond;
};

Smoothed smoothed_delta(double offset, double width) {
  const auto bell = [&](double x) { return std::exp(-x * x / 2) / (std::sqrt(2 * pi) * width); };
  const double u = offset / width, g = bell(u);
  const bool beyond = std::abs(u) > kCheckedWidths;
  const double edge = beyond ? bell(kCheckedWidths) : g;
  const double b = (1 + std::min(std::abs(u), kCheckedWidths)) / width;
  return {g,     -u * g / width, (u * u - 1) * g / (width * width), edge, edge * b, edge * b * b,
          beyond};
}

}  // namespace

Complex field_factor(const Constants<double>& given, double r, double th) {
  const double M = given.M, a = given.a, d = given.half_gap();
  const double Df = (r - M - d) * (r - M + d);
  const double Af = std::pow(r * r + a * a, 2) - Df * std::pow(a * std::sin(th), 2);
  const Complex z(r, -a * std::cos(th));
  const double chi = a / (2 * d) * std::log((r - M - d) / (r - M + d));
  return 8 * pi * Df * std::norm(z) * (z * z * z * z) * std::polar(1.0, -given.mm * chi) /
         (r * r * r * Af);
}

Source::Source(const Constants<double>& given, const Particle<double>& particle)
    : given_(given),
      particle_(particle),
      c_(teukolsky::coefficients<Complex>(given, particle)),
      moduli_{std::abs(c_.c00), std::abs(c_.c10), std::abs(c_.c01),
              std::abs(c_.c20), std::abs(c_.c11), std::abs(c_.c02)} {}

Sample Source::at(double r, double th, Complex factor) const {
  const Smoothed g = smoothed_delta(r - particle_.rp, given_.wr);
  const Smoothed h = smoothed_delta(th - particle_.tp, given_.wt);
  const Complex sum = c_.c00 * g.d0 * h.d0 + c_.c10 * g.d1 * h.d0 + c_.c01 * g.d0 * h.d1 +
                      c_.c20 * g.d2 * h.d0 + c_.c11 * g.d1 * h.d1 + c_.c02 * g.d0 * h.d2;
  const Coefficients<double>& m = moduli_;
  const double bound = m.c00 * g.bound0 * h.bound0 + m.c10 * g.bound1 * h.bound0 +
                       m.c01 * g.bound0 * h.bound1 + m.c20 * g.bound2 * h.bound0 +
                       m.c11 * g.bound1 * h.bound1 + m.c02 * g.bound0 * h.bound2;
  return {factor * sum, std::abs(factor) * bound, g.beyond || h.beyond};
}

}  // namespace reference::teukolsky
