// Splits delimited text into records and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ladder/text_file.hpp"

namespace ladder {

using Cells = std::vector<std::string_view>;

/// A fault at a place in a text. read_table adds the file and the line.
struct TableFault : InputError {
  TableFault(std::string_view place, const std::string& what)
      : InputError(what), at(place.data()) {}

  /// Quotes the line that starts `text`, and goes on with `what`.
  static TableFault in_line(std::string_view text, const std::string& what) {
    const std::string_view line = take_line(text);
    return {line, excerpt(line) + " " + what};
  }

  const char* at;
};

/// Takes a record off `text`, and returns its number of lines, or 0 if it has a stray quote. The
/// cells come trimmed and without their quotes. A space as `separator` stands for any run of
/// blanks.
std::int64_t take_record(std::string_view& text, char separator, Cells& cells);

/// The cells of the record that starts `text`; none if it has a stray quote.
inline Cells cells_of(std::string_view text, char separator) {
  Cells cells;
  return take_record(text, separator, cells) > 0 ? cells : Cells();
}

/// Spreadsheets pad rows with empty cells.
inline std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool starts_with_comment(std::string_view text);

inline std::optional<double> to_number(std::string_view cell) {
  double value = 0;
  return read_real(cell, value, DecimalMark::point_or_comma) ? std::optional(value) : std::nullopt;
}

/// Just the letters and digits, in lower case.
std::string key_of(std::string_view name);

}  // namespace ladder
