// Splits delimited text into records and cells.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ladder {

/// A position in a text. Copy it to try another separator on the same record.
class Records {
 public:
  using Cells = std::vector<std::string_view>;

  explicit Records(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  /// The line of the next record, from 1.
  std::int64_t line() const { return line_; }
  std::string_view peek_line() const { return rest_.substr(0, rest_.find_first_of("\r\n")); }
  bool at_comment() const;
  void skip_line();

  /// The cells come trimmed and without their quotes. A space as `separator` stands for any run of
  /// blanks. Returns false if a quote is not closed at the end of its cell.
  bool read(char separator, Cells& cells);

 private:
  bool at_line_end() const { return done() || rest_.front() == '\n' || rest_.front() == '\r'; }
  void skip_blanks(char separator);
  std::string_view take(std::size_t length);
  bool read_quoted(std::string_view& cell);

  std::string_view rest_;
  std::int64_t line_ = 1;
};

}  // namespace ladder
