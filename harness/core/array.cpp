#include "ladder/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include "core/memory.hpp"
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
    return !std::isfinite(value) || std::isfinite(static_cast<To>(value));
  } else if constexpr (std::is_integral_v<From>) {
    return std::in_range<To>(value);
  } else {
    return value == std::trunc(value) &&
           value >= static_cast<From>(std::numeric_limits<To>::min()) &&
           value < std::ldexp(From{1}, std::numeric_limits<To>::digits);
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

template <class To, class From>
void convert(View<const From> from, View<To> to) {
  for (std::int64_t i = 0; i < from.size; ++i) {
    if (!holds<To>(from[i])) {
      const std::string value = kIsComplex<From> ? "complex" : fmt::to_string(std::real(from[i]));
      throw InputError(
          fmt::format("element {} is {}, which {} cannot hold", i, value, type_of<To>.name()));
    }
    to[i] = cast<To>(from[i]);
  }
}

}  // namespace

std::string Type::name() const {
  const char* family = kind == 'i'   ? "int"
                       : kind == 'u' ? "uint"
                       : kind == 'f' ? "float"
                                     : "complex";
  return family + std::to_string(8 * bytes);
}

void require_type(Type held, Type asked, const std::string& what) {
  if (held != asked) {
    throw InputError(fmt::format("{} is {}, but is used as {}", what, held.name(), asked.name()));
  }
}

std::int64_t element_count(const Shape& shape) {
  // Leaves room to multiply by the size of an element.
  constexpr std::int64_t kMost = std::int64_t{1} << 56;
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(count, extent, &count) || count > kMost) {
      throw InputError(fmt::format("no array can have the shape {}", to_string(shape)));
    }
  }
  return count;
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Array::Array(Type type, Shape shape)
    : type_(type),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      data_(host_memory().allocate(bytes())) {}

Array Array::clone() const {
  Array copy(type_, shape_);
  host_memory().copy(copy.data(), data(), bytes());
  return copy;
}

Array Array::reshaped(Shape shape) const {
  if (element_count(shape) != size_) {
    throw InputError(fmt::format("{} elements do not fill the shape {}", size_, to_string(shape)));
  }
  Array result = *this;
  result.shape_ = std::move(shape);
  return result;
}

Array Array::converted(Type type) const {
  if (type == type_) return *this;
  Array result(type, shape_);
  visit_type(type_, [&]<class From>(From) {
    visit_type(type, [&]<class To>(To) { convert(view<const From>(), result.view<To>()); });
  });
  return result;
}

}  // namespace ladder
