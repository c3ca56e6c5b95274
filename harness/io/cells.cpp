#include "io/cells.hpp"

#include <algorithm>

namespace ladder {

std::int64_t take_record(std::string_view& text, char separator, Cells& cells) {
  const char *at = text.begin(), *const end = text.end();
  const auto ends_line = [&] { return at == end || is_line_end(*at); };
  const auto ends_cell = [&] {
    return ends_line() || (separator == ' ' ? is_blank(*at) : *at == separator);
  };
  const auto skip_blanks = [&] {
    while (at != end && (*at == ' ' || (*at == '\t' && separator != '\t'))) ++at;
  };
  std::int64_t lines = 1;
  cells.clear();
  skip_blanks();
  for (bool more = !ends_line(); more;) {
    const char *first = at, *last = nullptr;
    if (at != end && *at == '"') {
      // A doubled quote closes the cell and opens it again.
      while (at != end && *at == '"') {
        last = std::find(at + 1, end, '"');
        if (last == end) return 0;
        at = last + 1;
      }
      lines += std::count(++first, last, '\n');
      if (separator != ' ') skip_blanks();
      if (!ends_cell()) return 0;
    } else {
      while (!ends_cell()) ++at;
      last = at;
    }
    while (first < last && is_blank(*first)) ++first;
    while (first < last && is_blank(last[-1])) --last;
    cells.emplace_back(first, last);
    more = !ends_line();
    if (more) ++at;
    skip_blanks();
    if (separator == ' ') more = !ends_line();
  }
  text = {at, end};
  take_line(text);
  return lines;
}

bool starts_with_comment(std::string_view text) {
  if (!text.starts_with('#')) return false;
  // A spreadsheet's error, such as #N/A or #DIV/0!, stands for a value, so its row must not vanish.
  const std::string_view cell = text.substr(0, text.find_first_of(",;|\t \r\n"));
  const bool capitals = std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  return !(capitals && (cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N")));
}

std::string key_of(std::string_view name) {
  std::string key;
  for (const unsigned char c : name) {
    // The superscripts of m² and m³ end in these bytes, in UTF-8 as on Windows.
    if (c == 0xB2 || c == 0xB3) key += c == 0xB2 ? '2' : '3';
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  return key;
}

}  // namespace ladder
