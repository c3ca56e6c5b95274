// NumPy's .npy format, versions 1 to 3.
#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <regex>

#include "core/text.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
/// NumPy refuses longer headers too.
constexpr std::uint32_t kMaxHeaderBytes = 10'000;

struct Header {
  Type type;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

void read_bytes(std::istream& in, void* to, std::size_t bytes) {
  if (!in.read(static_cast<char*>(to), static_cast<std::streamsize>(bytes))) {
    throw InputError("it is truncated");
  }
}

std::string read_header_text(std::istream& in) {
  std::string start(kMagic.size() + 2, '\0');
  in.read(start.data(), std::ssize(start));
  if (!start.starts_with(kMagic)) throw InputError("it is not a .npy file");
  const char version = start[kMagic.size()];
  if (in && (version < 1 || version > 3)) throw InputError("its .npy version is unknown");
  std::uint32_t length = 0;
  read_bytes(in, &length, version == 1 ? 2 : 4);
  if (length > kMaxHeaderBytes) throw InputError("its header is too long");
  std::string text(length, '\0');
  read_bytes(in, text.data(), length);
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  std::ranges::replace(text, '"', '\'');
  return text;
}

Header parse_header(const std::string& text) {
  std::smatch type, order, shape;
  if (!std::regex_search(text, order, std::regex("'fortran_order':(True|False)")) ||
      !std::regex_search(text, shape, std::regex(R"('shape':\(([0-9L,]{0,400})\))"))) {
    throw InputError("its header is damaged");
  }
  const std::regex numeric("'descr':'([<>|=]?)(b1|[iu][1248]|f[248]|f16|c8|c16|c32)'");
  if (!std::regex_search(text, type, numeric)) throw InputError("its elements are not numbers");

  const char kind = type.str(2).front();
  Header header{.type = {kind == 'b' ? 'u' : kind, std::stoi(type.str(2).substr(1))},
                .big_endian = type[1] == ">",
                .fortran_order = order[1] == "True"};
  for (const std::string& extent : split(shape.str(1), ',')) {
    if (extent.empty()) continue;
    const char* const end = extent.data() + extent.size();
    if (std::from_chars(extent.data(), end, header.shape.emplace_back()).ec != std::errc{}) {
      throw InputError("its shape is damaged");
    }
  }
  return header;
}

void swap_byte_order(const Array& array) {
  const int width = array.type().bytes / (array.type().kind == 'c' ? 2 : 1);
  for (std::size_t at = 0; at < array.bytes(); at += width) {
    std::reverse(array.data() + at, array.data() + at + width);
  }
}

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float special = fraction == 0 ? INFINITY : NAN;
  const float finite =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return std::copysign(exponent == 31 ? special : finite, (bits >> 15) != 0 ? -1.0F : 1.0F);
}

template <class From, class To, class Convert>
Array transformed(const Array& from, Convert convert) {
  Array to(type_of<To>, from.shape());
  const auto* first = reinterpret_cast<const From*>(from.data());
  std::transform(first, first + from.size(), to.view<To>().begin(), convert);
  return to;
}

double narrowed(long double value) {
  const auto result = static_cast<double>(value);
  if (std::isfinite(value) && !std::isfinite(result)) {
    throw InputError("it has a value that float64 cannot hold");
  }
  return result;
}

/// Half and long double have no arrays of their own in Ladder.
Array in_standard_type(const Array& array) {
  using LongComplex = std::complex<long double>;
  if (array.type() == Type{'f', 2}) return transformed<std::uint16_t, float>(array, from_half);
  if (array.type() == Type{'f', 16}) return transformed<long double, double>(array, narrowed);
  if (array.type() != Type{'c', 32}) return array;
  return transformed<LongComplex, std::complex<double>>(array, [](LongComplex value) {
    return std::complex(narrowed(value.real()), narrowed(value.imag()));
  });
}

/// `stored` has the right shape, but its first axis varies fastest.
Array from_fortran_order(const Array& stored) {
  const Shape& shape = stored.shape();
  if (shape.size() < 2 || stored.size() == 0) return stored;
  Array array(stored.type(), shape);
  const std::int64_t row_length = shape.back(), rows = array.size() / row_length;
  visit_type(array.type(), [&]<class T>(T) {
    const View<const T> from = stored.view<const T>();
    const View<T> to = array.view<T>();
#pragma omp parallel for
    for (std::int64_t source = 0; source < rows; ++source) {
      std::int64_t row = 0, rest = source;
      for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
        row = row * shape[axis] + rest % shape[axis];
        rest /= shape[axis];
      }
      for (std::int64_t i = 0; i < row_length; ++i)
        to[row * row_length + i] = from[source + i * rows];
    }
  });
  return array;
}

Array read_array(std::istream& in) {
  const Header header = parse_header(read_header_text(in));
  const std::streamoff start = in.tellg();
  if (start < 0) throw InputError("it is not a regular file");
  const std::int64_t held = in.seekg(0, std::ios::end).tellg() - start;
  const std::int64_t promised = element_count(header.shape) * header.type.bytes;
  if (held != promised) {
    throw InputError(fmt::format("it is {}: {} {} takes {} bytes, and it holds {}",
                                 held < promised ? "truncated" : "too long", header.type.name(),
                                 to_string(header.shape), promised, held));
  }
  Array array(header.type, header.shape);
  read_bytes(in.seekg(start), array.data(), array.bytes());
  if (header.big_endian) swap_byte_order(array);
  array = in_standard_type(array);
  return header.fortran_order ? from_fortran_order(array) : array;
}

}  // namespace

Array read_npy(const std::filesystem::path& file) {
  std::ifstream in = open_file(file);
  try {
    return read_array(in);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void write_npy(const std::filesystem::path& file, const Array& array) {
  std::string extents;
  for (const std::int64_t extent : array.shape()) extents += fmt::format("{},", extent);
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({})}}",
                                   array.type().kind, array.type().bytes, extents);
  // The data starts on a multiple of 64 bytes, after the magic, version and length.
  const std::size_t preamble = kMagic.size() + 4;
  header.append(63 - (preamble + header.size()) % 64, ' ').push_back('\n');
  write_stream(file, [&](std::ostream& out) {
    out << kMagic << '\x01' << '\x00' << static_cast<char>(header.size() % 256)
        << static_cast<char>(header.size() / 256) << header;
    out.write(reinterpret_cast<const char*>(array.data()),
              static_cast<std::streamsize>(array.bytes()));
  });
}

}  // namespace ladder
