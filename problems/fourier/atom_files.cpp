#include "problems/fourier/atom_files.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "ladder/files.hpp"
#include "ladder/parallel.hpp"
#include "ladder/table.hpp"
#include "problems/fourier/fourier.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::has_extension;
using ladder::InputError;

float big_endian_float(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::uint32_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return std::bit_cast<float>(__builtin_bswap32(bits));
}

/// Records of `record_bytes` with no header, each starting with x, y and z.
Array read_ions(const std::filesystem::path& file, std::int64_t record_bytes) {
  // A thread fills more than a huge page, by reads that stay in its cache.
  constexpr std::int64_t kIonsPerTask = 1 << 19, kIonsPerRead = 1 << 13;
  const ladder::InputFile input(file);
  const std::int64_t ions = input.size() / record_bytes;
  if (input.size() % record_bytes != 0) {
    throw InputError(
        fmt::format("{}: cut off at byte {}, in ion {} (from 0); an ion takes {} bytes",
                    file.string(), input.size(), ions, record_bytes));
  }
  Array points(ladder::type_of<float>, {ions, kAxes});
  ladder::parallel_pieces(ions, kIonsPerTask, [&](std::int64_t first, std::int64_t count) {
    float* next = points.view<float>().data + first * kAxes;
    std::vector<char> records;
    for (std::int64_t done = 0; done < count; done += kIonsPerRead) {
      records.resize(std::min(kIonsPerRead, count - done) * record_bytes);
      input.read((first + done) * record_bytes, records.data(), std::ssize(records));
      for (std::int64_t at = 0; at < std::ssize(records); at += record_bytes) {
        for (int axis = 0; axis < kAxes; ++axis) {
          *next++ = big_endian_float(&records[at + axis * sizeof(float)]);
        }
      }
    }
  });
  return points;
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
  if (has_extension(file, ".npy")) {
    return ladder::read_npy(file, {ladder::type_of<float>, ladder::type_of<double>});
  }
  if (has_extension(file, ".pos")) return read_ions(file, kPosBytes);
  if (has_extension(file, ".epos")) return read_ions(file, kEposBytes);
  if (has_extension(file, ".xyz") || has_extension(file, ".extxyz")) return read_xyz(file);
  if (is_table(file)) return read_columns(file, {"x", "y", "z"});
  throw InputError(file.string() +
                   ": the extension picks the format, and points can be read from "
                   ".npy, .pos, .epos, .xyz, .extxyz, .csv, .tsv, .txt");
}

Array read_weights(const std::filesystem::path& file, ladder::Parameters&) {
  if (!is_table(file)) return ladder::read_npy(file, {ladder::type_of<double>});
  const Array weights = read_columns(file, {"weight"});
  return weights.reshaped({weights.size()});
}

}  // namespace fourier
