// Single elements of an array whose type is known only at run time, on the host or the device.
#pragma once

#include <cmath>
#include <cstdint>

#include "ladder/complex.hpp"
#include "ladder/narrow_format.hpp"

namespace ladder {

/// Whether its values are right only when they are equal.
LADDER_HOST_DEVICE inline bool is_exact(Type type) {
  return type.kind == 'i' || type.kind == 'u' || type.kind == 'b';
}

/// Whether it is a floating-point type of one or two bytes.
LADDER_HOST_DEVICE inline bool is_narrow(Type type) {
  return type.bytes <= 2 && !is_exact(type) && type.kind != 'V';
}

template <class T>
LADDER_HOST_DEVICE T element_as(const void* data, std::int64_t i) {
  return static_cast<const T*>(data)[i];
}

LADDER_HOST_DEVICE inline bool same_bits(Type type, const void* a, const void* b, std::int64_t i) {
  if (type.bytes == 4) return element_as<std::uint32_t>(a, i) == element_as<std::uint32_t>(b, i);
  if (type.bytes == 8) return element_as<std::uint64_t>(a, i) == element_as<std::uint64_t>(b, i);
  for (std::int64_t at = i * type.bytes; at < (i + 1) * type.bytes; ++at) {
    if (element_as<char>(a, at) != element_as<char>(b, at)) return false;
  }
  return true;
}

LADDER_HOST_DEVICE inline double real_element(Type type, const void* data, std::int64_t i) {
  if (type.kind == 'f' && type.bytes > 2) {
    return type.bytes == 4 ? element_as<float>(data, i) : element_as<double>(data, i);
  }
  const std::uint64_t bits = type.bytes == 1   ? element_as<std::uint8_t>(data, i)
                             : type.bytes == 2 ? element_as<std::uint16_t>(data, i)
                             : type.bytes == 4 ? element_as<std::uint32_t>(data, i)
                                               : element_as<std::uint64_t>(data, i);
  if (is_narrow(type)) return NarrowFormat::of(type.kind).decode(bits);
  if (type.kind != 'i') return static_cast<double>(bits);
  const int unused = 64 - 8 * type.bytes;
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

LADDER_HOST_DEVICE inline Complex<double> element(Type type, const void* data, std::int64_t i) {
  if (type.kind != 'c') return {real_element(type, data, i), 0};
  const Type part{'f', type.bytes / 2};
  return {real_element(part, data, 2 * i), real_element(part, data, 2 * i + 1)};
}

LADDER_HOST_DEVICE inline double modulus(Complex<double> value) {
  if (value.im == 0) return fabs(value.re);
  const double squared = value.re * value.re + value.im * value.im;
  // hypot is many times slower, and needed only where the squares leave double's range.
  return squared > 1e-300 && squared < 1e300 ? sqrt(squared) : hypot(value.re, value.im);
}

}  // namespace ladder
