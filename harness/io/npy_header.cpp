#include "io/npy_header.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <regex>

#include "core/text.hpp"

namespace ladder {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
/// NumPy refuses longer headers too.
constexpr std::uint32_t kMaxHeaderBytes = 10'000;

/// From a list such as [('x','<i4'),('','|V4'),('y','<f8',(3,))].
void parse_fields(const std::string& list, NpyHeader& header) {
  static const std::regex kField(
      R"(\('[^']{0,100}','[<|=]?(b1|[iu][1248]|f[48]|V[0-9]{1,2})'(?:,\(([0-9]{1,3}),\))?\),?)");
  header.type = {'V', 0};
  std::smatch field;
  for (auto at = list.begin(); at != list.end(); at = field[0].second) {
    if (!std::regex_search(at, list.end(), field, kField, std::regex_constants::match_continuous)) {
      throw InputError("the fields of its records must be little-endian numbers, or rows of them");
    }
    const Type type{field.str(1).front(), std::stoi(field.str(1).substr(1))};
    for (int left = field[2].matched ? std::stoi(field.str(2)) : 1; left > 0; --left) {
      if (type.kind != 'V') header.fields.push_back({type, header.type.bytes});
      header.type.bytes += type.bytes;
    }
  }
  if (header.fields.empty()) throw InputError("its elements are not numbers");
}

std::string description_of(Type type) {
  if (type.kind != 'V') return fmt::format("'<{}{}'", type.kind, type.bytes);
  std::string list;
  int end = 0;
  const auto pad_to = [&](int offset) {
    if (offset > end) list += fmt::format("('', '|V{}'), ", offset - end);
  };
  for (int i = 0; i < type.field_count; ++i) {
    const Field& field = type.fields[i];
    pad_to(field.offset);
    list += fmt::format("('f{}', {}), ", i, description_of(field.type));
    end = field.offset + field.type.bytes;
  }
  pad_to(type.bytes);
  return "[" + list + "]";
}

NpyHeader parse_dictionary(std::string text) {
  static const std::regex kOrder("'fortran_order':(True|False)");
  static const std::regex kShape(R"('shape':\(([0-9L,]{0,400})\))");
  static const std::regex kNumeric(
      "'descr':'([<>|=]?)(b1|[iu][1248]|f[1248]|f16|c8|c16|c32|V[12])'");
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  std::ranges::replace(text, '"', '\'');
  std::smatch type, order, shape;
  if (!std::regex_search(text, order, kOrder) || !std::regex_search(text, shape, kShape)) {
    throw InputError("its header is damaged");
  }
  NpyHeader header{.fortran_order = order[1] == "True"};
  constexpr std::string_view kList = "'descr':[";
  if (const std::size_t list = text.find(kList); list != std::string::npos) {
    const std::size_t start = list + kList.size();
    parse_fields(text.substr(start, text.find(']', start) - start), header);
  } else if (std::regex_search(text, type, kNumeric)) {
    // NumPy has no narrower float than half, and ml_dtypes saves its own as raw bytes or as f1.
    const char kind = type[2] == "f1" ? 'V' : type.str(2).front();
    header.type = {kind == 'b' ? 'u' : kind, std::stoi(type.str(2).substr(1))};
    header.big_endian = type[1] == ">";
  } else {
    throw InputError("its elements are not numbers");
  }
  for (const std::string& extent : split(shape.str(1), ',')) {
    if (extent.empty()) continue;
    const char* const end = extent.data() + extent.size();
    if (std::from_chars(extent.data(), end, header.shape.emplace_back()).ec != std::errc{}) {
      throw InputError("its shape is damaged");
    }
  }
  return header;
}

}  // namespace

NpyHeader read_npy_header(const InputFile& file) {
  std::int64_t offset = 0;
  const auto next = [&](std::int64_t bytes) {
    std::string text(bytes, '\0');
    file.read(std::exchange(offset, offset + bytes), text.data(), bytes);
    return text;
  };
  if (next(std::min(std::ssize(kMagic), file.size())) != kMagic) {
    throw InputError("it is not a .npy file");
  }
  const char version = next(2).front();
  if (version < 1 || version > 3) throw InputError("its .npy version is unknown");
  std::uint32_t length = 0;
  next(version == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&length), sizeof length);
  if (length > kMaxHeaderBytes) throw InputError("its header is too long");

  NpyHeader header = parse_dictionary(next(length));
  header.offset = offset;
  const std::int64_t held = file.size() - offset;
  const std::int64_t promised = element_count({element_count(header.shape), header.type.bytes});
  if (held == promised) return header;
  throw InputError(fmt::format("it is {}: {} {} takes {} bytes, and it holds {}",
                               held < promised ? "truncated" : "too long", header.type.name(),
                               to_string(header.shape), promised, held));
}

std::string npy_header_for(const Array& array) {
  std::string extents;
  for (const std::int64_t extent : array.shape()) extents += fmt::format("{},", extent);
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({})}}",
                                 description_of(array.type()), extents);
  // The data starts on a multiple of 64 bytes, after the magic, version and length.
  const std::size_t preamble = kMagic.size() + 4;
  text.append(63 - (preamble + text.size()) % 64, ' ').push_back('\n');
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() % 256),
                                          static_cast<char>(text.size() / 256)};
  return std::string(kMagic) + version_and_length + text;
}

}  // namespace ladder
