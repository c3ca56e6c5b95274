#include "io/records.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ladder {
namespace {

bool separates(char c, char separator) { return separator == ' ' ? is_blank(c) : c == separator; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

inline std::string_view Records::take(std::size_t length) {
  const std::string_view taken = rest_.substr(0, length);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string Records::shown() const {
  std::string_view text = rest_;
  return excerpt(take_line(text));
}

bool Records::at_comment() const {
  if (!rest_.starts_with('#')) return false;
  // A spreadsheet's error, such as #N/A or #DIV/0!, stands for a value, so its row must not vanish.
  const std::string_view cell = rest_.substr(0, rest_.find_first_of(",;|\t \r\n"));
  const bool capitals = std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  return !(capitals && (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N")));
}

void Records::skip_line() {
  take_line(rest_);
  ++line_;
}

inline void Records::skip_blanks(char separator) {
  while (!done() && (rest_.front() == ' ' || (rest_.front() == '\t' && separator != '\t'))) take(1);
}

inline std::string_view Records::read_plain(char separator) {
  const auto ends = [=](char c) { return is_line_end(c) || separates(c, separator); };
  return take(std::ranges::find_if(rest_, ends) - rest_.begin());
}

bool Records::read_quoted(std::string_view& cell) {
  std::size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) return false;
  cell = take(close + 1).substr(1, close - 1);
  line_ += std::ranges::count(cell, '\n');
  return true;
}

bool Records::read(char separator, Cells& cells) {
  cells.clear();
  skip_blanks(separator);
  for (bool more = !at_line_end(); more;) {
    std::string_view cell;
    if (rest_.starts_with('"')) {
      if (!read_quoted(cell)) return false;
      if (separator != ' ') skip_blanks(separator);
      if (!at_line_end() && !separates(rest_.front(), separator)) return false;
    } else {
      cell = read_plain(separator);
    }
    cells.push_back(trimmed(cell));
    more = !at_line_end();
    if (more) take(1);
    skip_blanks(separator);
    if (separator == ' ') more = !at_line_end();
  }
  skip_line();
  return true;
}

std::int64_t filled_width(const Cells& cells) {
  std::int64_t width = std::ssize(cells);
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

InputError fault(std::int64_t line, const std::string& what) {
  return InputError{fmt::format("line {}: {}", line, what)};
}

}  // namespace ladder
