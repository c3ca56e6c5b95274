#include "problems/fourier/atom_files.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <iomanip>

#include "ladder/files.hpp"
#include "ladder/parallel.hpp"
#include "ladder/table.hpp"
#include "ladder/text_file.hpp"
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

constexpr int kPosBytes = 16, kEposBytes = 44;

/// The share of the records in `start` whose float number `field` is `implausible`.
double share_of(std::string_view start, std::size_t record_bytes, int field,
                bool (*implausible)(float)) {
  const std::size_t records = start.size() / record_bytes;
  double count = 0;
  for (std::size_t i = 0; i < records; ++i)
    count +=
        implausible(big_endian_float(&start[i * record_bytes + field * sizeof(float)])) ? 1 : 0;
  return count / static_cast<double>(std::max<std::size_t>(records, 1));
}

/// These formats have no header, so only the values can show that a file has the wrong name.
void require_ions(const ladder::InputFile& input, int record_bytes) {
  constexpr std::int64_t kLookedAt = 1 << 14;
  constexpr double kTooMany = 0.05;
  constexpr int kMass = 3;
  std::string start(std::min(input.size(), kLookedAt), '\0');
  input.read(0, start.data(), std::ssize(start));
  const auto refuse = [&](const char* cause) {
    throw InputError(input.path().string() + ": " + cause);
  };
  const auto is_text = [](unsigned char c) { return std::isprint(c) != 0 || std::isspace(c) != 0; };
  if (!start.empty() && std::ranges::all_of(ladder::without_byte_order_mark(start), is_text))
    refuse("it is text, but .pos and .epos files are binary; name it .txt or .xyz");
  const auto is_no_mass = [](float mass) { return !(std::isnormal(mass) && mass > 0); };
  const int other = kPosBytes + kEposBytes - record_bytes;
  if (input.size() % other == 0 && share_of(start, record_bytes, kMass, is_no_mass) > kTooMany &&
      share_of(start, other, kMass, is_no_mass) == 0) {
    refuse(other == kEposBytes ? "its masses make sense only in records of 44 bytes; name it .epos"
                               : "its masses make sense only in records of 16 bytes; name it .pos");
  }
  const auto is_no_place = [](float x) {
    return std::isfinite(x) && x != 0 && std::abs(std::ilogb(x)) > 64;
  };
  for (int axis = 0; axis < kAxes; ++axis) {
    if (share_of(start, record_bytes, axis, is_no_place) > kTooMany)
      refuse("its coordinates are absurd, so it is not of big-endian float32 records");
  }
}

/// Records of `record_bytes` with no header, each starting with x, y and z.
Array read_ions(const std::filesystem::path& file, int record_bytes) {
  // A thread fills more than a huge page, by reads that stay in its cache.
  constexpr std::int64_t kIonsPerTask = 1 << 19, kIonsPerRead = 1 << 13;
  const ladder::InputFile input(file);
  require_ions(input, record_bytes);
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
  return ladder::has_any_extension(file, {".csv", ".tsv", ".txt"});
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

bool is_lammps_dump(const std::filesystem::path& file) {
  std::string word;
  return is_regular_file(file) && std::ifstream(file) >> std::setw(8) >> word && word == "ITEM:";
}

}  // namespace

Array read_points(const std::filesystem::path& file, ladder::Parameters&) {
  if (is_lammps_dump(file)) {
    throw InputError(file.string() +
                     ": it is a LAMMPS dump; convert it with `ase convert -i lammps-dump-text FILE "
                     "atoms.extxyz`");
  }
  if (has_extension(file, ".apt")) {
    throw InputError(file.string() +
                     ": it is in CAMECA's APT format; export it from AP Suite as .pos or .epos");
  }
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
