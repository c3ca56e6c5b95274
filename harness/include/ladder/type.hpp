// The element types of arrays.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names; ladder/narrow.hpp defines them
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier)

namespace ladder {

struct Field;

/// An element type: a kind and a size in bytes. The kinds are NumPy's 'b', 'i', 'u', 'f', 'c' and
/// 'V' for a struct, and 'E' for bfloat16, '4' for fp8 e4m3 and '5' for fp8 e5m2.
struct Type {
  char kind = 'f';
  int bytes = 4;
  /// The numbers in a struct.
  const Field* fields = nullptr;
  int field_count = 0;

  constexpr bool operator==(const Type& other) const;
  bool is_integer() const { return kind == 'i' || kind == 'u'; }
  std::string name() const;
};

struct Field {
  Type type;
  int offset = 0;

  bool operator==(const Field&) const = default;
};

constexpr bool Type::operator==(const Type& other) const {
  bool same = kind == other.kind && bytes == other.bytes && field_count == other.field_count;
  for (int i = 0; same && i < field_count; ++i) {
    same = fields[i].offset == other.fields[i].offset && fields[i].type == other.fields[i].type;
  }
  return same;
}

namespace detail {

template <class T>
inline constexpr Type number_type = {std::is_same_v<T, bool>       ? 'b'
                                     : std::is_floating_point_v<T> ? 'f'
                                     : std::is_signed_v<T>         ? 'i'
                                                                   : 'u',
                                     sizeof(T)};

/// Initialises one number of a struct, however deeply it is nested, and notes its type.
struct Probe {
  Field* field;

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  constexpr operator T() const {  // NOLINT(google-explicit-constructor)
    field->type = number_type<T>;
    return {};
  }
};

template <class T, class... Probes>
constexpr std::size_t count_numbers(Probes... probes) {
  if constexpr (requires { T{probes..., Probe{}}; }) {
    return count_numbers<T>(probes..., Probe{});
  } else {
    return sizeof...(probes);
  }
}

template <class T, std::size_t... kIndices>
constexpr auto find_fields(std::index_sequence<kIndices...>) {
  std::array<Field, sizeof...(kIndices)> fields{};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \
    "-Wmissing-braces"  // Leaving them out is what reaches nested fields.
  static_cast<void>(T{Probe{&fields[kIndices]}...});
#pragma GCC diagnostic pop
  int end = 0;
  for (Field& field : fields) {
    field.offset = (end + field.type.bytes - 1) / field.type.bytes * field.type.bytes;
    end = field.offset + field.type.bytes;
  }
  return fields;
}

template <class T>
inline constexpr auto fields_of = find_fields<T>(std::make_index_sequence<count_numbers<T>()>{});

template <class T>
constexpr Type describe() {
  if constexpr (std::is_arithmetic_v<T>) {
    return number_type<T>;
  } else {
    static_assert(std::is_aggregate_v<T> && std::is_trivially_copyable_v<T>,
                  "arrays hold numbers, or plain structs of them");
    constexpr Field last = fields_of<T>.back();
    constexpr std::size_t kEnd = last.offset + last.type.bytes;
    static_assert(
        kEnd <= sizeof(T) && sizeof(T) < kEnd + alignof(T),
        "a struct must hold only integers, bools, floats and doubles, each aligned to its size");
    return {'V', sizeof(T), fields_of<T>.data(), static_cast<int>(fields_of<T>.size())};
  }
}

}  // namespace detail

/// Specialise this to view complex arrays through a struct of your own.
template <class T>
inline constexpr Type type_of = detail::describe<T>();
template <class T>
inline constexpr Type type_of<std::complex<T>> = {'c', 2 * sizeof(T)};
template <>
inline constexpr Type type_of<__half> = {'f', 2};
template <>
inline constexpr Type type_of<__nv_bfloat16> = {'E', 2};
template <>
inline constexpr Type type_of<__nv_fp8_e4m3> = {'4', 1};
template <>
inline constexpr Type type_of<__nv_fp8_e5m2> = {'5', 1};

}  // namespace ladder
