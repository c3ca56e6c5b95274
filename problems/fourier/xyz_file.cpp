// XYZ: a count, a comment, then a line for each atom. In extended XYZ the comment names the
// columns.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "ladder/text_file.hpp"
#include "problems/fourier/atom_files.hpp"
#include "problems/fourier/fourier.hpp"

namespace fourier {
namespace {

using Words = std::vector<std::string_view>;

template <class Separates>
void split(std::string_view text, const Separates& separates, Words& words) {
  words.clear();
  for (const char* first = text.begin();; first = words.back().end()) {
    first = std::find_if_not(first, text.end(), separates);
    if (first == text.end()) return;
    words.emplace_back(first, std::find_if(first, text.end(), separates));
  }
}

template <class Integer>
std::optional<Integer> to_integer(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Integer value{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

/// The lines of a file or of a part of it, each as its words.
class Lines {
 public:
  Lines(const std::filesystem::path& file, std::string_view text, std::int64_t lines_before)
      : file_(file), rest_(text), number_(lines_before) {}

  bool next() {
    if (rest_.empty()) return false;
    ++number_;
    split(
        ladder::take_line(rest_), [](char c) { return ladder::is_blank(c); }, words_);
    return true;
  }

  bool next_with_words() {
    while (next()) {
      if (!words_.empty()) return true;
    }
    return false;
  }

  const Words& words() const { return words_; }
  std::string_view rest() const { return rest_; }
  std::int64_t number() const { return number_; }

  [[noreturn]] void refuse(const std::string& why) const {
    throw ladder::InputError(
        fmt::format("{}, line {}: {}", file_.string(), std::max<std::int64_t>(number_, 1), why));
  }

  /// The count that starts a frame, if this line is one.
  std::optional<std::int64_t> count() const {
    if (words_.empty()) return {};
    // Each of the files that were joined into a trajectory may have had a byte order mark.
    const auto count = to_integer<std::int64_t>(ladder::without_byte_order_mark(words_[0]));
    if (!count || *count < 0) return {};
    // An atom's line may start with a number too, but has coordinates after it.
    if (double x = 0; words_.size() > 1 && ladder::read_real(words_[1], x)) return {};
    return count;
  }

 private:
  const std::filesystem::path& file_;
  std::string_view rest_;
  std::int64_t number_;
  Words words_;
};

/// The column of x. "Properties=species:S:1:pos:R:3" gives each name, type and number of columns.
std::size_t position_column(const Lines& comment) {
  for (const std::string_view spelled : comment.words()) {
    std::string word(spelled);
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    if (!word.starts_with("properties=") || word.find(':') == std::string::npos) continue;
    Words fields;
    split(
        word, [](char c) { return c == '=' || c == ':' || c == '"' || c == '\''; }, fields);
    std::size_t column = 0;
    for (std::size_t i = 1; i + 2 < fields.size(); i += 3) {
      const auto width = to_integer<std::uint16_t>(fields[i + 2]);
      if (!width) break;
      if (fields[i] == "pos" && *width == kAxes) return column;
      column += *width;
    }
    comment.refuse("Properties names no positions; expected pos:R:3 among them");
  }
  return 1;
}

/// What a part of the file holds of the frame.
struct Atoms {
  std::vector<double> points;
  std::int64_t lines = 0;
  bool next_frame_follows = false;

  std::int64_t count() const { return std::ssize(points) / kAxes; }
};

struct Frame {
  std::int64_t count;
  std::size_t first_column;

  [[noreturn]] void refuse_end(const Lines& lines, std::int64_t atoms) const {
    lines.refuse(fmt::format("the frame ends after {} atoms, but its count is {}", atoms, count));
  }

  /// `lines` start at the atom `first`.
  Atoms parse(Lines lines, std::int64_t first) const {
    const std::int64_t lines_before = lines.number();
    Atoms atoms;
    for (std::int64_t atom = first; !atoms.next_frame_follows && lines.next_with_words(); ++atom) {
      if (lines.count()) {
        if (atom < count) refuse_end(lines, atom);
        atoms.next_frame_follows = true;
      } else if (atom == count) {
        lines.refuse(fmt::format("the frame goes on past its count of {} atoms", count));
      } else {
        add_point(lines, atom, atoms.points);
      }
    }
    atoms.lines = lines.number() - lines_before;
    return atoms;
  }

  void add_point(const Lines& lines, std::int64_t atom, std::vector<double>& points) const {
    const Words& words = lines.words();
    if (words.size() < first_column + kAxes) {
      lines.refuse(fmt::format("atom {} (from 0) has {} columns; x, y and z should be {} to {}",
                               atom, words.size(), first_column + 1, first_column + kAxes));
    }
    for (std::size_t column = first_column; column < first_column + kAxes; ++column) {
      double value = 0;
      if (!ladder::read_real(words[column], value) || !std::isfinite(value)) {
        lines.refuse(fmt::format(
            "atom {} (from 0) has the coordinate {}, which is not a finite number with a decimal "
            "point",
            atom, ladder::excerpt(words[column])));
      }
      points.push_back(value);
    }
  }
};

/// Reads the count and the comment.
Frame read_frame_header(Lines& lines) {
  constexpr std::int64_t kShortestAtom = sizeof "0 0 0";
  lines.next_with_words();
  const std::optional<std::int64_t> count = lines.count();
  if (!count) lines.refuse("expected the number of atoms");
  if (*count > std::ssize(lines.rest()) / kShortestAtom) {
    lines.refuse(fmt::format("the count is {} atoms, but the file ends {} bytes later", *count,
                             lines.rest().size()));
  }
  lines.next();
  return {*count, position_column(lines)};
}

}  // namespace

ladder::Array read_xyz(const std::filesystem::path& file) {
  const ladder::TextFile text(file);
  Lines header(file, text.text(), 0);
  const Frame frame = read_frame_header(header);
  ladder::Array points(ladder::type_of<double>, {frame.count, kAxes});
  std::int64_t atoms_read = 0, lines_read = header.number();
  text.parse_in_parts(
      header.rest(),
      [&](std::string_view part) {
        return frame.parse({file, part, 0}, 0);
      },
      [&](std::string_view part, std::optional<Atoms> atoms) {
        if (!atoms || atoms_read + atoms->count() > frame.count) {
          atoms = frame.parse({file, part, lines_read}, atoms_read);
        }
        std::ranges::copy(atoms->points, points.view<double>().data + atoms_read * kAxes);
        atoms_read += atoms->count();
        lines_read += atoms->lines;
        return !atoms->next_frame_follows;
      });
  if (atoms_read < frame.count) frame.refuse_end({file, {}, lines_read + 1}, atoms_read);
  return points;
}

}  // namespace fourier
