// The elements of .npy files. They are swapped, converted and transposed a piece at a time, while
// the piece is in cache, so that only the result takes memory.
#include <fmt/format.h>

#include <cmath>

#include "core/convert.hpp"
#include "core/element.hpp"
#include "core/fields.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "io/npy_header.hpp"
#include "ladder/files.hpp"
#include "ladder/parallel.hpp"

namespace ladder {
namespace {

template <class Word, class Swap>
void swap_words(std::byte* data, std::int64_t bytes, Swap swap) {
  auto* const words = reinterpret_cast<Word*>(data);
  std::transform(words, words + bytes / sizeof(Word), words, swap);
}

void swap_byte_order(Type type, std::byte* data, std::int64_t bytes) {
  const int width = type.bytes / (type.kind == 'c' ? 2 : 1);
  if (width == 2) {
    swap_words<std::uint16_t>(data, bytes, [](auto word) { return __builtin_bswap16(word); });
  } else if (width == 4) {
    swap_words<std::uint32_t>(data, bytes, [](auto word) { return __builtin_bswap32(word); });
  } else if (width == 8) {
    swap_words<std::uint64_t>(data, bytes, [](auto word) { return __builtin_bswap64(word); });
  } else if (width > 1) {
    for (std::int64_t at = 0; at < bytes; at += width) std::reverse(data + at, data + at + width);
  }
}

double narrowed(long double value) {
  const auto result = static_cast<double>(value);
  if (std::isfinite(value) && !std::isfinite(result)) {
    throw InputError("it has a value that float64 cannot hold");
  }
  return result;
}

/// Long double has no arrays of its own in Ladder.
Type standard_type(Type stored) {
  if (stored == Type{'f', 16}) return type_of<double>;
  return stored == Type{'c', 32} ? type_of<std::complex<double>> : stored;
}

Array in_standard_type(const Array& stored) {
  if (standard_type(stored.type()) == stored.type()) return stored;
  Array array(standard_type(stored.type()), stored.shape());
  const auto* parts = reinterpret_cast<const long double*>(stored.data());
  std::transform(parts, parts + stored.bytes() / sizeof *parts,
                 reinterpret_cast<double*>(array.data()), narrowed);
  return array;
}

class ElementReader {
 public:
  ElementReader(const InputFile& file, const NpyHeader& header, Type type)
      : file_(file), header_(header), array_(type, header.shape), axes_(header.shape) {
    std::erase(axes_, 1);
    if (!header.fortran_order || axes_.size() < 2 || array_.size() == 0) axes_.clear();
  }

  Array read() const {
    if (axes_.empty()) {
      read_c_order();
    } else {
      const int bytes = array_.type().bytes;
      visit_type(Type{bytes > 8 ? 'c' : 'u', bytes},
                 [&]<class T>(T) { read_fortran_order(reinterpret_cast<T*>(array_.data())); });
    }
    return array_;
  }

 private:
  void read_c_order() const {
    const int bytes = array_.type().bytes;
    parallel_pieces(array_.size(), kHugePage / bytes, [&](std::int64_t first, std::int64_t count) {
      read_run(first, count, array_.data() + first * bytes);
    });
  }

  /// A row is a run of the result's last axis. The file holds one column of all rows after another,
  /// so a tile is read by columns and stored by rows.
  template <class T>
  void read_fortran_order(T* to) const {
    // Not a power of two, or a tile's columns would compete for the same cache sets.
    constexpr std::int64_t kColumns = 64, kTile = kColumns * 4112;
    const std::int64_t columns = axes_.back(), rows = array_.size() / columns;
    const std::int64_t tile_rows = std::min(rows, kTile / std::min(columns, kColumns));
    const std::int64_t tile_columns = kTile / tile_rows, down = ceil_div(rows, tile_rows);
    parallel_for(down * ceil_div(columns, tile_columns), [&](std::int64_t index) {
      const std::int64_t top = index % down * tile_rows, left = index / down * tile_columns;
      const std::int64_t height = std::min(tile_rows, rows - top);
      const std::int64_t width = std::min(tile_columns, columns - left);
      const Bytes tile = host_memory().allocate(width * height * sizeof(T));
      const std::int64_t adjacent = height == rows ? width : 1;
      for (std::int64_t x = 0; x < width; x += adjacent) {
        read_run((left + x) * rows + top, adjacent * height, tile.get() + x * height * sizeof(T));
      }
      const T* const from = reinterpret_cast<const T*>(tile.get());
      for (std::int64_t y = 0; y < height; ++y) {
        T* const row = to + c_order_row(top + y) * columns + left;
        for (std::int64_t x = 0; x < width; ++x) row[x] = from[x * height + y];
      }
    });
  }

  std::int64_t c_order_row(std::int64_t fortran_row) const {
    std::int64_t row = 0;
    for (std::size_t axis = 0; axis + 2 < axes_.size(); ++axis) {
      row = (row + fortran_row % axes_[axis]) * axes_[axis + 1];
      fortran_row /= axes_[axis];
    }
    return row + fortran_row;
  }

  /// Where an element of the file goes in the result.
  std::int64_t position(std::int64_t element) const {
    if (axes_.empty()) return element;
    const std::int64_t rows = array_.size() / axes_.back();
    return c_order_row(element % rows) * axes_.back() + element / rows;
  }

  /// Elements that follow one another in the file, in the result's type.
  void read_run(std::int64_t first, std::int64_t count, std::byte* to) const {
    constexpr std::int64_t kPiece = 1 << 14;
    const Type type = array_.type();
    if (type == header_.type) return read_stored(first, count, to);
    for (std::int64_t done = 0; done < count; done += kPiece) {
      const Array stored(header_.type, {std::min(kPiece, count - done)});
      read_stored(first + done, stored.size(), stored.data());
      convert(in_standard_type(stored), type, to + done * type.bytes,
              [&](std::int64_t i) { return position(first + done + i); });
    }
  }

  void read_stored(std::int64_t first, std::int64_t count, std::byte* to) const {
    const Type type = header_.type;
    file_.read(header_.offset + first * type.bytes, to, count * type.bytes);
    if (header_.big_endian) swap_byte_order(type, to, count * type.bytes);
  }

  const InputFile& file_;
  const NpyHeader& header_;
  Array array_;
  /// The extents above 1, or none if the file's order is as good as C order.
  Shape axes_;
};

/// Whether a struct is only an array of numbers, as int2 is.
bool is_vector(Type type) {
  const auto is_like_first = [&](const Field& field) { return field.type == type.fields[0].type; };
  return type.kind == 'V' && std::ranges::all_of(fields_of(type), is_like_first) &&
         type.bytes == type.field_count * type.fields[0].type.bytes;
}

Array reinterpreted(const Array& array, Type type, Shape shape) {
  return Array::over(type, std::move(shape), {std::make_shared<Array>(array), array.data()});
}

Array read_structs(const InputFile& file, const NpyHeader& header, Type type) {
  Shape shape = header.shape;
  if (is_vector(type) && header.type.kind != 'V' && !shape.empty() &&
      shape.back() == type.field_count) {
    shape.pop_back();
    return reinterpreted(ElementReader(file, header, type.fields[0].type).read(), type, shape);
  }
  if (std::ssize(header.fields) != type.field_count || (header.fortran_order && shape.size() > 1)) {
    throw InputError(fmt::format("it must hold records of {} fields in C order{}", type.field_count,
                                 is_vector(type) ? ", or have a last axis of that length" : ""));
  }
  const Array stored = ElementReader(file, header, header.type).read();
  Array structs(type, shape);
  host_memory().fill(structs.data(), std::byte{0}, structs.bytes());
  for (int i = 0; i < type.field_count; ++i) {
    set_column(structs, type.fields[i],
               column_of(stored, header.fields[i]).converted(type.fields[i].type));
  }
  return structs;
}

Array read_elements(const InputFile& file, NpyHeader header, const std::vector<Type>& types) {
  Type own = standard_type(header.type);
  if (types.empty() && own == type_of<__half>) own = type_of<float>;
  const Type type = types.empty() || contains(types, own) ? own : types.back();
  if (type.field_count > 0) return read_structs(file, header, type);

  const bool could_be_bits = is_narrow(type) && header.type.bytes == type.bytes;
  if (could_be_bits && header.type.is_integer()) {
    throw InputError(
        fmt::format("its {} could be numbers or the bits of {}: save the values as float32",
                    header.type.name(), type.name()));
  }
  if (header.type.kind == 'V') {
    if (!could_be_bits || type == type_of<__half> || !header.fields.empty())
      throw InputError("its elements are not numbers");
    header.type = type;
  }
  return ElementReader(file, header, type).read();
}

/// As NumPy can hold it.
Array for_numpy(const Array& array) {
  const Type type = array.type();
  if (is_narrow(type) && type != type_of<__half>) return array.converted(type_of<float>);
  if (!is_vector(type)) return array;
  Shape shape = array.shape();
  shape.push_back(type.field_count);
  return reinterpreted(array, type.fields[0].type, shape);
}

}  // namespace

Array read_npy(const std::filesystem::path& file) { return read_npy(file, {}); }

Array read_npy(const std::filesystem::path& file, const std::vector<Type>& types) {
  const InputFile input(file);
  try {
    return read_elements(input, read_npy_header(input), types);
  } catch (const InputError& error) {
    const std::string name = file.string() + ": ";
    if (std::string_view(error.what()).starts_with(name)) throw;
    throw InputError(name + error.what());
  }
}

bool is_in_fortran_order(const std::filesystem::path& file) {
  return is_regular_file(file) && read_npy_header(InputFile(file)).fortran_order;
}

void write_npy(const std::filesystem::path& file, const Array& elements) {
  const Array array = for_numpy(elements);
  write_stream(file, [&](std::ostream& out) {
    out << npy_header_for(array);
    out.write(reinterpret_cast<const char*>(array.data()),
              static_cast<std::streamsize>(array.bytes()));
  });
}

}  // namespace ladder
