// A quantity that carries its first two time derivatives through arithmetic.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define TEUKOLSKY_INLINE __host__ __device__ __forceinline__
#else
#define TEUKOLSKY_INLINE [[gnu::always_inline]] inline
#endif

namespace reference::teukolsky {

/// `T` is real or complex. In a mixed product the complex factor goes on the left. Everything is
/// inlined, so that the compiler drops the derivatives that nobody reads.
template <class T>
struct Jet {
  T value;
  T first;
  T second;
};

template <class T>
TEUKOLSKY_INLINE Jet<T> operator+(const Jet<T>& f, const Jet<T>& g) {
  return {f.value + g.value, f.first + g.first, f.second + g.second};
}

template <class T>
TEUKOLSKY_INLINE Jet<T> operator-(const Jet<T>& f, const Jet<T>& g) {
  return {f.value - g.value, f.first - g.first, f.second - g.second};
}

template <class T>
TEUKOLSKY_INLINE Jet<T> operator+(const Jet<T>& f, const T& constant) {
  return {f.value + constant, f.first, f.second};
}

template <class T>
TEUKOLSKY_INLINE Jet<T> operator-(const Jet<T>& f, const T& constant) {
  return {f.value - constant, f.first, f.second};
}

template <class T, class Constant>
TEUKOLSKY_INLINE Jet<T> operator*(const Jet<T>& f, const Constant& constant) {
  return {f.value * constant, f.first * constant, f.second * constant};
}

template <class T, class U>
TEUKOLSKY_INLINE Jet<T> operator*(const Jet<T>& f, const Jet<U>& g) {
  const T cross = f.first * g.first;
  return {f.value * g.value, f.first * g.value + f.value * g.first,
          f.second * g.value + (cross + cross) + f.value * g.second};
}

/// The chain rule, given the outer function and its two derivatives at f's value.
template <class Real>
TEUKOLSKY_INLINE Jet<Real> chain(const Jet<Real>& f, Real outer, Real slope, Real curvature) {
  return {outer, slope * f.first, curvature * f.first * f.first + slope * f.second};
}

template <class Real>
TEUKOLSKY_INLINE Jet<Real> reciprocal(const Jet<Real>& f) {
  const Real inverse = 1 / f.value;
  return chain(f, inverse, -inverse * inverse, 2 * inverse * inverse * inverse);
}

template <class Real>
struct SineAndCosine {
  Jet<Real> sine;
  Jet<Real> cosine;
};

/// `rest` is a part of the angle that was too small for its value to hold.
template <class Real>
TEUKOLSKY_INLINE SineAndCosine<Real> sine_and_cosine(const Jet<Real>& f, Real rest = 0) {
  const Real sine = std::sin(f.value), cosine = std::cos(f.value), shrink = 1 - rest * rest / 2;
  const Real s = sine * shrink + cosine * rest, c = cosine * shrink - sine * rest;
  return {chain(f, s, c, -s), chain(f, c, -s, -c)};
}

template <class Complex, class Real>
TEUKOLSKY_INLINE Jet<Complex> complex_jet(const Jet<Real>& re, const Jet<Real>& im) {
  return {{re.value, im.value}, {re.first, im.first}, {re.second, im.second}};
}

}  // namespace reference::teukolsky
