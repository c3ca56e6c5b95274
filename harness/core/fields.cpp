#include "core/fields.hpp"

#include <cstring>

#include "ladder/parallel.hpp"

namespace ladder {
namespace {

void copy_strided(std::byte* to, int to_stride, const std::byte* from, int from_stride,
                  std::int64_t count, int bytes) {
  parallel_pieces(count, 1 << 16, [=](std::int64_t first, std::int64_t length) {
    for (std::int64_t i = first; i < first + length; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, bytes);
    }
  });
}

}  // namespace

std::vector<Field> fields_of(Type type) {
  if (type.kind != 'V') return {{type}};
  return {type.fields, type.fields + type.field_count};
}

Array column_of(const Array& array, const Field& field) {
  if (field.type == array.type()) return array;
  Array column(field.type, array.shape());
  copy_strided(column.data(), field.type.bytes, array.data() + field.offset, array.type().bytes,
               array.size(), field.type.bytes);
  return column;
}

void set_column(const Array& array, const Field& field, const Array& column) {
  if (column.data() == array.data()) return;
  copy_strided(array.data() + field.offset, array.type().bytes, column.data(), field.type.bytes,
               array.size(), field.type.bytes);
}

}  // namespace ladder
