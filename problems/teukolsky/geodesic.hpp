// Geodesics of the Kerr metric, in coordinate time.
#pragma once

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// With the constants of motion, this fixes the rest of a Particle.
struct Motion {
  double r, theta, phi;
  double drdt, dthdt;
};

struct Geodesic {
  Constants<double> given;
  /// Carter's constant.
  double Q;

  /// On the equator at radius `r`, moving outwards. Throws InputError if the orbit cannot be there.
  Motion start(double r) const;
  Particle<double> particle(const Motion& motion) const;
  /// A Runge-Kutta step on the second derivatives, which are smooth through the turning points.
  Motion advanced(const Motion& motion, double dt) const;
};

}  // namespace teukolsky
