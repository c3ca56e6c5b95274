#include "ladder/array.hpp"

#include <fmt/format.h>

#include "core/convert.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "ladder/errors.hpp"
#include "ladder/parallel.hpp"

namespace ladder {

std::string Type::name() const {
  if (kind == 'b') return "bool";
  if (kind == 'E') return "bfloat16";
  if (kind == '4') return "fp8_e4m3";
  if (kind == '5') return "fp8_e5m2";
  if (kind == 'V') {
    std::vector<std::string> names(field_count);
    std::transform(fields, fields + field_count, names.begin(),
                   [](const Field& f) { return f.type.name(); });
    return field_count > 0 ? join(names, "_") : "void" + std::to_string(8 * bytes);
  }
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

std::string to_string(const Shape& shape) {
  std::vector<std::string> extents;
  for (const std::int64_t extent : shape) extents.push_back(std::to_string(extent));
  return "[" + join(extents) + "]";
}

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
  parallel_pieces(size_, std::min<std::int64_t>(kHugePage / type.bytes, 1 << 18),
                  [&](std::int64_t first, std::int64_t count) {
                    const Array piece(type_, count, {data_, data() + first * type_.bytes});
                    convert(piece, type, result.data() + first * type.bytes,
                            [first](std::int64_t i) { return first + i; });
                  });
  return result;
}

}  // namespace ladder
