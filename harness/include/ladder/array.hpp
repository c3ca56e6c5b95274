// Host arrays whose element type is known at run time.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ladder/type.hpp"
#include "ladder/view.hpp"

namespace ladder {

/// Throws InputError, naming `what`, unless the two types are the same.
void require_type(Type held, Type asked, const std::string& what);

using Shape = std::vector<std::int64_t>;

/// Throws InputError if an extent is negative or the product overflows.
std::int64_t element_count(const Shape& shape);
std::string to_string(const Shape& shape);

/// A C-order array in host memory. Copies share their elements; clone() does not.
class Array {
 public:
  Array() = default;
  /// The elements start uninitialised.
  Array(Type type, Shape shape);

  /// Takes over `values`, which must fill `shape`.
  template <class T>
  static Array from(std::vector<T> values, Shape shape) {
    if constexpr (std::is_same_v<T, bool>) {  // Such a vector packs its bits.
      return from(std::vector<std::uint8_t>(values.begin(), values.end()), std::move(shape))
          .converted(type_of<bool>);
    } else {
      auto owner = std::make_shared<std::vector<T>>(std::move(values));
      const Array flat(type_of<T>, static_cast<std::int64_t>(owner->size()),
                       {owner, reinterpret_cast<std::byte*>(owner->data())});
      return flat.reshaped(std::move(shape));
    }
  }

  /// An array on memory that someone else allocated. `data` may own it, or only point to it.
  static Array over(Type type, Shape shape, std::shared_ptr<std::byte> data) {
    const Array flat(type, element_count(shape), std::move(data));
    return flat.reshaped(std::move(shape));
  }

  Type type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::int64_t size() const { return size_; }
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * type_.bytes; }
  std::byte* data() const { return data_.get(); }

  template <class T>
  View<T> view() const {
    require_type(type_, type_of<std::remove_const_t<T>>, "the array");
    return {reinterpret_cast<T*>(data()), size_};
  }

  Array clone() const;
  Array reshaped(Shape shape) const;
  /// Rounds between floating types. Throws InputError, naming the element, for a value that
  /// `type` cannot hold: out of range, a fraction for an integer, complex for a real.
  Array converted(Type type) const;

 private:
  Array(Type type, std::int64_t size, std::shared_ptr<std::byte> data)
      : type_(type), shape_{size}, size_(size), data_(std::move(data)) {}

  Type type_;
  Shape shape_{0};
  std::int64_t size_ = 0;
  std::shared_ptr<std::byte> data_;
};

using Arrays = std::map<std::string, Array>;

/// Calls `visitor` with a zero of the C++ type that `type` describes, which is an integer, float,
/// double or std::complex.
template <class Visitor>
void visit_type(Type type, Visitor&& visitor) {
  const auto first_match = [&](auto... zeros) {
    return ((type == type_of<decltype(zeros)> && (visitor(zeros), true)) || ...);
  };
  if (!first_match(float{}, double{}, std::complex<float>{}, std::complex<double>{}, std::int8_t{},
                   std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{}, std::uint16_t{},
                   std::uint32_t{}, std::uint64_t{})) {
    require_type(type, type_of<double>, "the array");
  }
}

}  // namespace ladder
