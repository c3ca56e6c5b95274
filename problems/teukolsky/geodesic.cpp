#include "problems/teukolsky/geodesic.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace teukolsky {
namespace {

using reference::teukolsky::Jet;

/// Functions of r and theta: the potentials R and T, V = Sigma dt/dtau, and dphi/dt times V.
struct Potentials {
  Jet<double> R, T, V, turning;
};

/// The jets carry derivatives along whatever path `r` and `theta` describe.
Potentials potentials(const Geodesic& geodesic, const Jet<double>& r, const Jet<double>& theta) {
  const double M = geodesic.given.M, a = geodesic.given.a;
  const double E = geodesic.given.E, lz = geodesic.given.lz, Q = geodesic.Q;
  const auto [s, c] = sine_and_cosine(theta);
  const Jet<double> over_s2 = reciprocal(s * s), w2 = r * r + a * a;
  const Jet<double> Delta = w2 - r * (2 * M), P = w2 * E - a * lz;
  const Jet<double> P_over_Delta = P * reciprocal(Delta);
  return {.R = P * P - Delta * (r * r + ((lz - a * E) * (lz - a * E) + Q)),
          .T = c * c * (over_s2 * (lz * lz) + a * a * (1 - E * E)) * -1.0 + Q,
          .V = w2 * P_over_Delta - (s * s * (a * E) - lz) * a,
          .turning = P_over_Delta * a - a * E + over_s2 * lz};
}

/// The second and third time derivatives of a coordinate x with (V dx/dt)^2 = potential(x).
/// `potential` holds derivatives in x, and `V` derivatives in time.
double acceleration(const Jet<double>& potential, const Jet<double>& V, double speed) {
  return (potential.first / (2 * V.value) - V.first * speed) / V.value;
}

double jerk(const Jet<double>& potential, const Jet<double>& V, double speed) {
  return ((potential.second / 2 - V.first * V.first - V.value * V.second) * speed -
          3 * V.value * V.first * acceleration(potential, V, speed)) /
         (V.value * V.value);
}

Motion moved(const Motion& from, const Particle<double>& rate, double dt) {
  return {from.r + dt * rate.drdt, from.theta + dt * rate.dthdt, from.phi + dt * rate.dphidt,
          from.drdt + dt * rate.d2rdt2, from.dthdt + dt * rate.d2thdt2};
}

}  // namespace

Motion Geodesic::start(double r) const {
  constexpr double kEquator = std::numbers::pi / 2;
  const Potentials at = potentials(*this, {r, 0, 0}, {kEquator, 0, 0});
  if (!(r > given.horizon() && at.R.value >= 0)) {
    throw ladder::InputError(
        fmt::format("no orbit with M={}, a={}, E={}, lz={} and Q={} passes through r0={}", given.M,
                    given.a, given.E, given.lz, Q, r));
  }
  return {r, kEquator, 0, std::sqrt(at.R.value) / at.V.value, std::sqrt(Q) / at.V.value};
}

Particle<double> Geodesic::particle(const Motion& m) const {
  const Potentials slopes = potentials(*this, {m.r, 1, 0}, {m.theta, 1, 0});
  // The accelerations need only V's first derivative, and then give its second.
  const Jet<double> V = potentials(*this, {m.r, m.drdt, 0}, {m.theta, m.dthdt, 0}).V;
  const double d2rdt2 = acceleration(slopes.R, V, m.drdt);
  const double d2thdt2 = acceleration(slopes.T, V, m.dthdt);
  const Potentials along = potentials(*this, {m.r, m.drdt, d2rdt2}, {m.theta, m.dthdt, d2thdt2});
  const Jet<double> dphidt = along.turning * reciprocal(along.V);
  return {.rp = m.r,
          .tp = m.theta,
          .phip = m.phi,
          .drdt = m.drdt,
          .d2rdt2 = d2rdt2,
          .d3rdt3 = jerk(slopes.R, along.V, m.drdt),
          .dthdt = m.dthdt,
          .d2thdt2 = d2thdt2,
          .d3thdt3 = jerk(slopes.T, along.V, m.dthdt),
          .dphidt = dphidt.value,
          .d2phidt2 = dphidt.first};
}

Motion Geodesic::advanced(const Motion& motion, double dt) const {
  const Particle<double> k1 = particle(motion);
  const Particle<double> k2 = particle(moved(motion, k1, dt / 2));
  const Particle<double> k3 = particle(moved(motion, k2, dt / 2));
  const Particle<double> k4 = particle(moved(motion, k3, dt));
  return moved(moved(moved(moved(motion, k1, dt / 6), k2, dt / 3), k3, dt / 3), k4, dt / 6);
}

}  // namespace teukolsky
