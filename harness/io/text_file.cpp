#include "ladder/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace ladder {
namespace {

bool read_plain(std::string_view word, double& value) {
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc{} && end == word.end();
}

bool read_respelled(std::string_view word, bool or_comma, double& value) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  std::array<char, 128> plain;
  if (word.size() > plain.size()) return false;
  const bool plus = word.starts_with('+');
  std::size_t length = 0;
  for (std::size_t i = plus ? 1 : 0; i < word.size(); ++i) {
    char c = word[i];
    if (c == kMinusSign.front() && word.substr(i).starts_with(kMinusSign)) {
      c = '-';
      i += kMinusSign.size() - 1;
    }
    if (c == '-' && plus && length == 0) return false;
    plain[length++] = c == ',' && or_comma ? '.' : c == 'D' || c == 'd' ? 'e' : c;
  }
  return read_plain({plain.data(), length}, value);
}

/// The first position from `first` to `end` at which text follows a line end; else `end`.
std::size_t next_line_start(std::string_view lines, std::size_t first, std::size_t end) {
  while (first > 0 && first < end &&
         (!is_line_end(lines[first - 1]) || is_line_end(lines[first]))) {
    ++first;
  }
  return first;
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  text.remove_prefix(line.size());
  // The longest is what becomes of CRLF when Windows translates it once more.
  const std::size_t ending = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
  text.remove_prefix(std::min(ending, text.size()));
  return line;
}

bool read_real(std::string_view word, double& value, DecimalMark mark) {
  return read_plain(word, value) ||
         read_respelled(word, mark == DecimalMark::point_or_comma, value);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const auto continues_character = [](char c) { return (c & 0xc0) == 0x80; };
  std::size_t length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string shown(text.substr(0, length));
  // A terminal would obey control characters, and NUL would end the message.
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

TextFile::TextFile(const std::filesystem::path& file)
    : file_(file),
      bytes_(file_.map()),
      text_(without_byte_order_mark(std::string_view(bytes_.get(), file_.size()))) {
  constexpr std::size_t kProbedBytes = 4096;
  if (text_.substr(0, kProbedBytes).contains('\0')) {
    throw InputError(file.string() + ": it is binary or UTF-16; save it as text in UTF-8");
  }
}

std::string_view TextFile::lines_starting_in(std::string_view lines, std::size_t first,
                                             std::size_t length) {
  const std::size_t end = std::min(first + length, lines.size());
  const std::size_t start = next_line_start(lines, first, end);
  if (start == end) return {};
  return lines.substr(start, next_line_start(lines, end, lines.size()) - start);
}

}  // namespace ladder
