// XYZ: a count, a comment, then a line for each atom. In extended XYZ the comment names the
// columns.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "ladder/files.hpp"
#include "variants/fourier/atom_files.hpp"
#include "variants/fourier/fourier.hpp"

namespace fourier {
namespace {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (auto first = text.find_first_not_of(separators); first != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, first);
    words.emplace_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return words;
}

template <class Number>
std::optional<Number> parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// A file's lines, each as its words.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& file) : file_(file), in_(ladder::open_file(file)) {}

  bool next() {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    std::string line;
    ++number_;
    const bool read = static_cast<bool>(std::getline(in_, line));
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    words = split(line, " \t\r");
    return read;
  }

  bool next_with_words() {
    while (next()) {
      if (!words.empty()) return true;
    }
    return false;
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw ladder::InputError(fmt::format("{}, line {}: {}", file_.string(), number_, why));
  }

  /// The count that starts a frame, if this line is one.
  std::optional<std::int64_t> count() const {
    // An atom's line may start with a number too, but has coordinates after it.
    if (words.empty() || (words.size() > 1 && parse<double>(words[1]))) return std::nullopt;
    const auto count = parse<std::int64_t>(words[0]);
    return count && *count >= 0 ? count : std::nullopt;
  }

  std::vector<std::string> words;

 private:
  std::filesystem::path file_;
  std::ifstream in_;
  std::int64_t number_ = 0;
};

/// The column of x. "Properties=species:S:1:pos:R:3" gives each name, type and number of columns.
std::size_t position_column(const Lines& comment) {
  for (std::string word : comment.words) {
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    if (!word.starts_with("properties=") || word.find(':') == std::string::npos) continue;
    const std::vector<std::string> fields = split(word, "=:\"'");
    std::size_t column = 0;
    for (std::size_t i = 1; i + 2 < fields.size(); i += 3) {
      const auto width = parse<std::uint16_t>(fields[i + 2]);
      if (!width) break;
      if (fields[i] == "pos" && *width == kAxes) return column;
      column += *width;
    }
    comment.refuse("Properties names no positions; expected pos:R:3 among them");
  }
  return 1;
}

double coordinate(const Lines& lines, std::size_t column, std::int64_t atom) {
  std::string word = lines.words[column];
  std::ranges::replace_if(
      word, [](char c) { return c == 'D' || c == 'd'; }, 'e');  // Fortran
  const auto value = parse<double>(word);
  if (value && std::isfinite(*value)) return *value;
  lines.refuse(fmt::format("atom {} (from 0) has the coordinate '{}', which is not a finite number",
                           atom, lines.words[column]));
}

}  // namespace

ladder::Array read_xyz(const std::filesystem::path& file) {
  Lines lines(file);
  lines.next_with_words();
  const std::optional<std::int64_t> count = lines.count();
  if (!count) lines.refuse("expected the number of atoms, in ASCII or UTF-8");
  lines.next();
  const std::size_t first_column = position_column(lines);

  std::vector<double> points;
  for (std::int64_t atom = 0; atom < *count; ++atom) {
    if (!lines.next_with_words() || lines.count()) {
      lines.refuse(fmt::format("the frame ends after {} atoms, but its count is {}", atom, *count));
    }
    if (lines.words.size() < first_column + kAxes) {
      lines.refuse(fmt::format("atom {} (from 0) has {} columns; x, y and z should be {} to {}",
                               atom, lines.words.size(), first_column + 1, first_column + kAxes));
    }
    for (int axis = 0; axis < kAxes; ++axis) {
      points.push_back(coordinate(lines, first_column + axis, atom));
    }
  }
  if (lines.next_with_words() && !lines.count()) {
    lines.refuse(fmt::format("the frame goes on past its count of {} atoms", *count));
  }
  return ladder::Array::from(std::move(points), {*count, kAxes});
}

}  // namespace fourier
