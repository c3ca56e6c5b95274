// Splits delimited text into records and cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/text_file.hpp"

namespace ladder {

using Cells = std::vector<std::string_view>;

/// A position in a text. Copy it to try another separator on the same record.
class Records {
 public:
  Records(std::string_view text, std::int64_t line) : rest_(text), line_(line) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  /// The line of the next record.
  std::int64_t line() const { return line_; }
  /// That line, for a message.
  std::string shown() const;
  bool at_comment() const;
  void skip_line();

  /// The cells come trimmed and without their quotes. A space as `separator` stands for any run of
  /// blanks. Returns false if a quote is not closed at the end of its cell.
  bool read(char separator, Cells& cells);

 private:
  bool at_line_end() const { return done() || is_line_end(rest_.front()); }
  void skip_blanks(char separator);
  std::string_view take(std::size_t length);
  std::string_view read_plain(char separator);
  bool read_quoted(std::string_view& cell);

  std::string_view rest_;
  std::int64_t line_;
};

/// Spreadsheets pad rows with empty cells.
std::int64_t filled_width(const Cells& cells);

/// With a decimal point or comma.
inline std::optional<double> to_number(std::string_view cell) {
  double value = 0;
  if (!read_real(cell, value, DecimalMark::point_or_comma)) return {};
  return value;
}

/// A fault on a line. read_table adds the file's name.
InputError fault(std::int64_t line, const std::string& what);

}  // namespace ladder
