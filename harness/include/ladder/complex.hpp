// A complex number for host and device code, laid out as std::complex.
#pragma once

#include "ladder/type.hpp"
#include "ladder/view.hpp"

namespace ladder {

/// The alignment makes it a single load or store.
template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re;
  T im;

  template <class Other>
  LADDER_HOST_DEVICE constexpr Complex<Other> as() const {
    return {static_cast<Other>(re), static_cast<Other>(im)};
  }

  LADDER_HOST_DEVICE constexpr Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  LADDER_HOST_DEVICE constexpr Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  LADDER_HOST_DEVICE constexpr Complex operator*(T scale) const { return {re * scale, im * scale}; }
  LADDER_HOST_DEVICE constexpr Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  LADDER_HOST_DEVICE constexpr Complex& operator+=(Complex b) { return *this = *this + b; }

  /// Adds a * b, grouped so that it compiles to four fused multiply-adds.
  LADDER_HOST_DEVICE constexpr void add_product(Complex a, Complex b) {
    re = re + a.re * b.re - a.im * b.im;
    im = im + a.re * b.im + a.im * b.re;
  }
};

template <class T>
inline constexpr Type type_of<Complex<T>> = type_of<std::complex<T>>;

}  // namespace ladder
