#include "variants/fourier/atom_files.hpp"

#include <fmt/format.h>

#include <bit>

#include "ladder/files.hpp"
#include "ladder/table.hpp"
#include "variants/fourier/fourier.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::has_extension;
using ladder::InputError;

float big_endian_float(const char* bytes) {
  std::uint32_t bits = 0;
  for (int i = 0; i < 4; ++i) bits = bits << 8 | static_cast<unsigned char>(bytes[i]);
  return std::bit_cast<float>(bits);
}

/// Records of `record_bytes` with no header, each starting with x, y and z.
Array read_ions(const std::filesystem::path& file, std::int64_t record_bytes) {
  constexpr std::int64_t kIonsPerRead = 1 << 14;
  std::ifstream in = ladder::open_file(file);
  const std::int64_t bytes = in.seekg(0, std::ios::end).tellg(), ions = bytes / record_bytes;
  if (bytes < 0) throw InputError(file.string() + ": its size is unknown; save it as a file first");
  if (bytes % record_bytes != 0) {
    throw InputError(
        fmt::format("{}: cut off at byte {}, in ion {} (from 0); an ion takes {} bytes",
                    file.string(), bytes, ions, record_bytes));
  }
  Array array(ladder::type_of<float>, {ions, kAxes});
  float* next = array.view<float>().data;
  std::vector<char> records(kIonsPerRead * record_bytes);
  in.seekg(0);
  for (std::int64_t first = 0; first < ions; first += kIonsPerRead) {
    const std::int64_t count = std::min(kIonsPerRead, ions - first);
    if (!in.read(records.data(), count * record_bytes)) {
      throw InputError(fmt::format("{}: cannot read past ion {}", file.string(), first));
    }
    for (std::int64_t ion = 0; ion < count; ++ion) {
      for (std::int64_t axis = 0; axis < kAxes; ++axis) {
        *next++ = big_endian_float(&records[ion * record_bytes + axis * 4]);
      }
    }
  }
  return array;
}

bool is_table(const std::filesystem::path& file) {
  return has_extension(file, ".csv") || has_extension(file, ".tsv") || has_extension(file, ".txt");
}

/// [rows, names.size()]
Array read_columns(const std::filesystem::path& file, const std::vector<std::string>& names) {
  std::vector<ladder::DataColumn> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back({.name = name, .any_unit = true});
  ladder::DataTable table = ladder::read_table(file, columns, ladder::TableHeader::optional);
  const ladder::Shape shape = {table.rows(), std::ssize(names)};
  return Array::from(std::move(table.numbers), shape);
}

}  // namespace

Array read_points(const std::filesystem::path& file, ladder::Parameters&) {
  constexpr int kPosBytes = 16, kEposBytes = 44;
  if (has_extension(file, ".npy")) return ladder::read_npy(file);
  if (has_extension(file, ".pos")) return read_ions(file, kPosBytes);
  if (has_extension(file, ".epos")) return read_ions(file, kEposBytes);
  if (has_extension(file, ".xyz") || has_extension(file, ".extxyz")) return read_xyz(file);
  if (is_table(file)) return read_columns(file, {"x", "y", "z"});
  throw InputError(file.string() +
                   ": the extension picks the format, and points can be read from "
                   ".npy, .pos, .epos, .xyz, .extxyz, .csv, .tsv, .txt");
}

Array read_weights(const std::filesystem::path& file, ladder::Parameters&) {
  if (!is_table(file)) return ladder::read_npy(file);
  const Array weights = read_columns(file, {"weight"});
  return weights.reshaped({weights.size()});
}

}  // namespace fourier
