// Tables of numbers in text files, as programs and spreadsheets save them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ladder/view.hpp"

namespace ladder {

/// A column to look for. Names match by their letters and digits alone, in any case, so that
/// "Density (kg/m3)" is "density_kg_m3".
struct DataColumn {
  enum class Kind {
    number,
    /// 0 or 1, also written false or true, no or yes.
    flag,
    text,
  };

  std::string name;
  Kind kind = Kind::number;
  bool optional = false;
  /// Also matches with any unit, in brackets as in "x (nm)" or in a row below the header. Such
  /// columns must agree on it, unless they hold angles.
  bool any_unit = false;
  /// It is or holds an angle, so a unit in degrees is refused.
  bool radians = false;
};

enum class TableHeader {
  required,
  /// A file without one must hold just the columns asked for, in their order. The optional ones
  /// must come last.
  optional,
};

/// Columns are counted in the order in which they were asked for.
struct DataTable {
  std::filesystem::path file;
  /// False for an optional column that the file lacks.
  std::vector<bool> present;
  /// [rows, columns], all finite. Absent columns and text columns hold 0.
  std::vector<double> numbers;
  /// By column, then by row. Empty but for the text columns that are present.
  std::vector<std::vector<std::string>> texts;
  /// The line of the file on which each row starts, from 1.
  std::vector<std::int64_t> lines;

  std::int64_t rows() const { return std::ssize(lines); }
  double number(std::int64_t row, int column) const {
    return numbers[row * std::ssize(present) + column];
  }
  /// "tissues.csv, line 7", to start a message with.
  std::string place(std::int64_t row) const;
};

/// Reads UTF-8 or a one-byte encoding, separated by tabs, semicolons, commas, bars or spaces, with
/// decimal points or commas. Skips titles, units, empty rows, # lines and other columns.
/// Throws InputError, naming the file, line and value, for whatever is bad or ambiguous.
DataTable read_table(const std::filesystem::path& file, const std::vector<DataColumn>& columns,
                     TableHeader header = TableHeader::required);

/// Writes CSV with a header. `values` is [rows, names.size()]; each reads back exactly.
void write_table(const std::filesystem::path& file, const std::vector<std::string>& names,
                 View<const float> values);

}  // namespace ladder
