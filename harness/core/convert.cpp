#include "core/convert.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/element.hpp"
#include "ladder/errors.hpp"

namespace ladder {
namespace {

template <class T>
constexpr bool kIsComplex = type_of<T>.kind == 'c';

/// Whether `To` holds `value`, allowing for rounding between floating types.
template <class To, class From>
bool holds(From value) {
  if constexpr (kIsComplex<To>) {
    using Part = typename To::value_type;
    return holds<Part>(std::real(value)) && holds<Part>(std::imag(value));
  } else if constexpr (kIsComplex<From>) {
    return value.imag() == 0 && holds<To>(value.real());
  } else if constexpr (std::is_floating_point_v<To>) {
    return std::is_integral_v<From> || !std::isinf(static_cast<To>(value)) || std::isinf(value);
  } else if constexpr (std::is_integral_v<From>) {
    return std::in_range<To>(value);
  } else {
    // Unlike the largest integer itself, this power of two is exact as a float.
    constexpr auto kHalfRange = static_cast<From>(To{1} << (std::numeric_limits<To>::digits - 1));
    return value >= static_cast<From>(std::numeric_limits<To>::min()) && value < 2 * kHalfRange &&
           static_cast<From>(static_cast<To>(value)) == value;
  }
}

template <class To, class From>
To cast(From value) {
  if constexpr (kIsComplex<To>) {
    using Part = typename To::value_type;
    return {static_cast<Part>(std::real(value)), static_cast<Part>(std::imag(value))};
  } else if constexpr (kIsComplex<From>) {
    return static_cast<To>(value.real());
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

/// Stops at the first element that `To` cannot hold, and returns how many came before it.
template <class To, class From>
std::int64_t convert_while_held(View<const From> from, To* to) {
  std::int64_t i = 0;
  for (; i < from.size && holds<To>(from[i]); ++i) to[i] = cast<To>(from[i]);
  return i;
}

using Position = std::function<std::int64_t(std::int64_t)>;

InputError cannot_hold(std::int64_t position, const std::string& value, Type type) {
  return InputError{
      fmt::format("element {} is {}, which {} cannot hold", position, value, type.name())};
}

bool is_standard(Type type) { return !is_narrow(type) && type.kind != 'b'; }

Array in_double(const Array& from, const Position& position) {
  Array wide(type_of<double>, from.shape());
  if (is_standard(from.type())) {
    convert(from, wide.type(), wide.data(), position);
  } else {
    const View<double> values = wide.view<double>();
    for (std::int64_t i = 0; i < values.size; ++i)
      values[i] = real_element(from.type(), from.data(), i);
  }
  return wide;
}

/// To bool or a narrow float.
void narrow_down(View<const double> from, Type type, std::byte* to, const Position& position) {
  const NarrowFormat format = NarrowFormat::of(type.kind);
  for (std::int64_t i = 0; i < from.size; ++i) {
    const double value = from[i];
    const bool held = type.kind == 'b'
                          ? value == 0 || value == 1
                          : std::isnan(value) || (std::isinf(value) && type.bytes == 2) ||
                                !format.overflows(value);
    if (!held) throw cannot_hold(position(i), fmt::to_string(value), type);
    const unsigned bits = type.kind == 'b' ? static_cast<unsigned>(value) : format.encode(value);
    if (type.bytes == 1) to[i] = static_cast<std::byte>(bits);
    if (type.bytes == 2) reinterpret_cast<std::uint16_t*>(to)[i] = bits;
  }
}

}  // namespace

void convert(const Array& from, Type type, std::byte* to, const Position& position) {
  if (from.type() == type) {
    std::copy_n(from.data(), from.bytes(), to);
    return;
  }
  if (from.type().kind == 'V' || type.kind == 'V') require_type(from.type(), type, "the array");
  if (!is_standard(type))
    return narrow_down(in_double(from, position).view<const double>(), type, to, position);
  if (!is_standard(from.type())) return convert(in_double(from, position), type, to, position);
  visit_type(from.type(), [&]<class From>(From) {
    const View<const From> values = from.view<const From>();
    std::int64_t done = 0;
    visit_type(type,
               [&]<class To>(To) { done = convert_while_held(values, reinterpret_cast<To*>(to)); });
    if (done == values.size) return;
    const From value = values[done];
    throw cannot_hold(position(done),
                      std::imag(value) != 0 ? "complex" : fmt::to_string(std::real(value)), type);
  });
}

}  // namespace ladder
