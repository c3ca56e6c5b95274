// What every teukolsky variant shares: its arguments, and the source as a product of factors. Each
// factor is named for what it depends on; the variants differ in where and how often they compute
// it.
#pragma once

#include <cmath>
#include <cstdint>

#include "ladder/complex.hpp"
#include "ladder/ladder.hpp"
#include "reference/teukolsky_coefficients.hpp"

namespace teukolsky {

using ladder::Complex;
using ladder::Stream;
using reference::teukolsky::Constants;
using reference::teukolsky::Particle;
using Value = Complex<double>;

inline constexpr int kOrbitColumns = sizeof(Particle<double>) / sizeof(double);

inline Constants<double> constants_of(const ladder::Parameters& p) {
  return {p.real("M"), p.real("a"),  p.real("nmu"), static_cast<double>(p.integer("mm")),
          p.real("E"), p.real("lz"), p.real("wr"),  p.real("wt")};
}

struct Args {
  static constexpr auto problem = "teukolsky";

  Constants<double> constants;
  const Particle<double>* orbit;
  /// The whole radial grid, of which a call uses `nr` radii.
  ladder::View<const double> r;
  const double* th;
  /// Empty if the call uses the whole grid.
  ladder::View<const std::int64_t> first;
  Value* source;
  std::int64_t steps;
  std::int64_t nth;
  std::int64_t nr;
  /// Stands in for an empty `first`. The library passes its window here, which saves a copy.
  std::int64_t default_first = 0;

  LADDER_HOST_DEVICE std::int64_t first_radius() const {
    return first.size > 0 ? first[0] : default_first;
  }
  LADDER_HOST_DEVICE std::int64_t points_per_step() const { return nth * nr; }
  LADDER_HOST_DEVICE Value* row(std::int64_t step, std::int64_t angle) const {
    return source + (step * nth + angle) * nr;
  }

  static Args bind(const ladder::Call& call) {
    return {.constants = constants_of(call.parameters),
            .orbit = reinterpret_cast<const Particle<double>*>(call.input<double>("orbit").data),
            .r = call.input<double>("r"),
            .th = call.input<double>("th").data,
            .first = call.input<std::int64_t>("first"),
            .source = call.output<Value>("source").data,
            .steps = call.parameters.integer("steps"),
            .nth = call.parameters.integer("nth"),
            .nr = call.parameters.integer("nr")};
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

/// All that the field points need to know of a time step.
template <class T>
struct Step {
  reference::teukolsky::Coefficients<Complex<T>> c;
  T rp;
  T tp;
};

template <class T>
LADDER_HOST_DEVICE Step<T> make_step(const Constants<T>& given, const Particle<T>& particle) {
  return {reference::teukolsky::coefficients<Complex<T>>(given, particle), particle.rp,
          particle.tp};
}

/// A Gaussian of height 1 and its two derivatives. radial_factor holds the normalisation.
template <class T>
struct Gaussian {
  T d0, d1, d2;
};

struct LibraryExp {
  template <class T>
  LADDER_HOST_DEVICE T operator()(T x) const {
    return std::exp(x);
  }
};

template <class T, class Exp = LibraryExp>
LADDER_HOST_DEVICE Gaussian<T> gaussian(T offset, T over_width, Exp exp = {}) {
  // Further out the Gaussian underflows, and in the end the square overflows.
  constexpr T kLastWidth = 37;
  const bool vanishes = std::abs(offset * over_width) > kLastWidth;
  const T u = vanishes ? 0 : offset * over_width;
  const T bell = exp(u * u * T{-0.5});
  const T d0 = vanishes ? 0 : bell;
  return {d0, -u * over_width * d0, (u * u - 1) * (over_width * over_width) * d0};
}

/// The six terms at one step and angle, collected by radial derivative.
template <class T>
struct RowTerms {
  Complex<T> c0, c1, c2;

  LADDER_HOST_DEVICE Complex<T> sum(const Gaussian<T>& g) const {
    return c0 * g.d0 + c1 * g.d1 + c2 * g.d2;
  }
};

template <class T>
LADDER_HOST_DEVICE RowTerms<T> row_terms(const Constants<T>& given, const Step<T>& step, T th) {
  const Gaussian<T> h = gaussian(th - step.tp, 1 / given.wt);
  const auto& c = step.c;
  return {c.c00 * h.d0 + c.c01 * h.d1 + c.c02 * h.d2, c.c10 * h.d0 + c.c11 * h.d1, c.c20 * h.d0};
}

/// The part of F that depends on the radius alone, with its logarithm and phase.
template <class T>
LADDER_HOST_DEVICE Complex<T> radial_factor(const Constants<T>& given, T r) {
  const T d = given.half_gap(), outer = r - given.M - d, inner = r - given.M + d;
  const T phase = -given.mm * (given.a / (2 * d) * std::log(outer / inner));
  // F's 8 pi over the two Gaussians' 2 pi.
  const T modulus = 4 * outer * inner / (r * r * r * given.wr * given.wt);
  return {modulus * std::cos(phase), modulus * std::sin(phase)};
}

/// F, from its radial factor and `ac` = a cos(th).
template <class T>
LADDER_HOST_DEVICE Complex<T> field_factor(const Constants<T>& given, Complex<T> radial, T r,
                                           T ac) {
  const T a2 = given.a * given.a, w2 = r * r + a2;
  const T Af = w2 * w2 - (w2 - 2 * given.M * r) * (a2 - ac * ac);
  const Complex<T> z2{r * r - ac * ac, -2 * r * ac};
  return radial * (z2 * z2) * ((r * r + ac * ac) / Af);
}

/// F from nothing.
template <class T>
LADDER_HOST_DEVICE Complex<T> field_factor(const Constants<T>& given, T r, T th) {
  return field_factor(given, radial_factor(given, r), r, given.a * std::cos(th));
}

/// The source at one point, with no tables.
template <class T>
LADDER_HOST_DEVICE Complex<T> source_at(const Constants<T>& given, const Step<T>& step, T r, T th) {
  return field_factor(given, r, th) *
         row_terms(given, step, th).sum(gaussian(r - step.rp, 1 / given.wr));
}

}  // namespace teukolsky
