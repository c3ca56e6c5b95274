// The six coefficients of the source, for any precision, on host and device. The symbols are those
// of docs/teukolsky.md.
#pragma once

#include <numbers>

#include "reference/teukolsky_jet.hpp"

namespace reference::teukolsky {

template <class Real>
struct Constants {
  Real M, a;
  Real nmu, mm;
  Real E, lz;
  Real wr, wt;

  /// The horizons lie this far to either side of M.
  TEUKOLSKY_INLINE Real half_gap() const { return std::sqrt((M - a) * (M + a)); }
  TEUKOLSKY_INLINE Real horizon() const { return M + half_gap(); }
};

/// One row of an orbit.
template <class Real>
struct Particle {
  Real rp, tp, phip;
  Real drdt, d2rdt2, d3rdt3;
  Real dthdt, d2thdt2, d3thdt3;
  Real dphidt, d2phidt2;
};

/// Cjk multiplies the j-th radial and the k-th angular derivative of the Gaussian.
template <class Complex>
struct Coefficients {
  Complex c00, c10, c01, c20, c11, c02;
};

/// `Complex` needs only {re, im}, sums, products and a product with a Real on its right.
template <class Complex, class Real>
TEUKOLSKY_INLINE Coefficients<Complex> coefficients(const Constants<Real>& given,
                                                    const Particle<Real>& p) {
  using R = Jet<Real>;
  using C = Jet<Complex>;
  constexpr Real two = 2, four = 4, six = 6, eight = 8;
  const Real M = given.M, a = given.a, mm = given.mm, E = given.E, lz = given.lz;
  const R zero{};

  // The background at the particle. Delta is factored, or it would cancel near the horizon.
  const R r{p.rp, p.drdt, p.d2rdt2};
  const R drdt{p.drdt, p.d2rdt2, p.d3rdt3}, dthdt{p.dthdt, p.d2thdt2, p.d3thdt3};
  const auto [s, c] = sine_and_cosine(R{p.tp, p.dthdt, p.d2thdt2});
  const R over_s = reciprocal(s), ac = c * a;
  const R w2 = r * r + a * a;
  const R Delta = (r - M - given.half_gap()) * (r - M + given.half_gap());
  const R over_Sigma = reciprocal(r * r + ac * ac);
  const C rho = complex_jet<Complex>(zero - r, zero - ac) * over_Sigma;
  const C rhob = complex_jet<Complex>(zero - r, ac) * over_Sigma;
  const C rho2 = rho * rho;

  // The particle's four-velocity on the tetrad, and its azimuthal mode.
  const R P = w2 * E - a * lz;
  const R V = w2 * P * reciprocal(Delta) - (s * s * (a * E) - lz) * a;
  const R U = P + V * drdt;
  const C X = complex_jet<Complex>(V * dthdt, s * (a * E) - over_s * lz);
  const R phase = R{p.phip, p.dphidt, p.d2phidt2} * -mm;
  // After many turns the product's rounding is a phase of its own.
  const auto [mode_im, mode_re] = sine_and_cosine(phase, std::fma(p.phip, -mm, -phase.value));
  const C W = complex_jet<Complex>(mode_re, mode_im) *
              (reciprocal(V) * over_s * (given.nmu / (2 * std::numbers::pi_v<Real>)));

  // The Newman-Penrose operator, multiplied out.
  const C b = complex_jet<Complex>(zero, s * a);
  const R D1 = (r - M) * two;
  const C k = complex_jet<Complex>(D1 * two, zero + a * mm);
  const C q = rho2 * four + rhob * rhob;
  const C A1 = complex_jet<Complex>((c - mm) * over_s, zero) + b * (rho * six - rhob);
  const C A2 = A1 - b * rhob;
  const C B1 = k + (rho * six + rhob) * Delta;
  const C B2 = B1 + rhob * Delta;
  const C Jt = (A2 * w2 + b * B2) * X * (U * two) - b * A1 * (U * U * two) -
               (B1 * (w2 * two) + complex_jet<Complex>(Delta * r * two - D1 * w2, zero)) * (X * X);
  const C Jr = X * (B1 * X - A2 * U) * (Delta * two);
  const C Jh = ((A1 * two - complex_jet<Complex>(c * over_s, zero)) * U - B2 * X * two) * U;
  const C H1 = complex_jet<Complex>((c * c - c * (2 * mm) + Real{1}) * over_s * over_s, zero) -
               A1 * A1 - b * b * q;
  const C H2 = A2 * B2 * two + b * rho2 * (Delta * eight);
  const C H3 = k * D1 - B1 * B1 - q * (Delta * Delta) - complex_jet<Complex>(Delta * four, zero);

  const C G = W * rho2 * (over_Sigma * over_Sigma * (1 / eight));
  const C Y = X * w2 - b * U;
  const C Yr = X * (zero - Delta) - Y * drdt;
  const C Yh = complex_jet<Complex>(U, zero) - Y * dthdt;
  const C Z = G * Y, ZY = Z * Y;
  return {
      .c00 = (G * (H1 * (U * U) + H2 * X * U + H3 * (X * X))).value + (G * Jt).first - ZY.second,
      .c10 = (G * (Jr - Jt * drdt)).value - (Z * Yr).first * two - ZY.value * p.d2rdt2,
      .c01 = (G * (Jh - Jt * dthdt)).value - (Z * Yh).first * two - ZY.value * p.d2thdt2,
      .c20 = (G * Yr * Yr).value * Real{-1},
      .c11 = (G * Yr * Yh).value * -two,
      .c02 = (G * Yh * Yh).value * Real{-1}};
}

}  // namespace reference::teukolsky
