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
    split(ladder::take_line(rest_), [](char c) { return ladder::is_blank(c); }, words_);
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

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

bool is_real(std::string_view word) {
  double value = 0;
  return ladder::read_real(word, value);
}

/// The words of a comment, where quotes hold a word together and '=' is a word of its own.
Words keys_and_values(std::string_view comment) {
  Words words;
  for (std::size_t at = 0; (at = comment.find_first_not_of(" \t", at)) != comment.npos;) {
    const bool is_quoted = comment[at] == '"' || comment[at] == '\'';
    const std::size_t close = is_quoted ? comment.find(comment[at], at + 1) : comment.npos;
    const std::size_t end = close != comment.npos ? close
                            : comment[at] == '='
                                ? at + 1
                                : std::min(comment.find_first_of(" \t=", at), comment.size());
    const std::size_t quote = close != comment.npos ? 1 : 0;
    words.push_back(comment.substr(at + quote, end - at - quote));
    at = end + quote;
  }
  return words;
}

using Columns = Triple<std::size_t>;

/// "Properties=species:S:1:pos:R:3" gives each name, type and number of columns.
std::optional<Columns> columns_by_properties(const Lines& header, std::string_view comment) {
  const Words words = keys_and_values(comment);
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] != "properties" || words[at + 1] != "=" ||
        words[at + 2].find(':') == comment.npos)
      continue;
    Words fields;
    split(words[at + 2], [](char c) { return c == ':' || ladder::is_blank(c); }, fields);
    std::size_t column = 0;
    for (std::size_t i = 0; i + 2 < fields.size(); i += 3) {
      const auto width = to_integer<std::uint16_t>(fields[i + 2]);
      if (!width) break;
      if (fields[i] == "pos" && *width == kAxes) return Columns{column, column + 1, column + 2};
      column += *width;
    }
    header.refuse("Properties names no positions; expected pos:R:3 among them");
  }
  return {};
}

constexpr std::string_view kNameThem =
    "; name every column on the comment line, as in 'id type x y z'";

/// A comment such as "id type x y z" or "z (nm) y (nm) x (nm)" may leave out the symbol's column.
std::optional<Columns> columns_by_names(const Lines& header, std::string_view comment,
                                        const Words& atom) {
  Words names;
  split(comment, [](char c) { return ladder::is_blank(c) || c == ',' || c == '#'; }, names);
  std::erase_if(names, [](std::string_view name) { return name[0] == '(' || name[0] == '['; });
  const std::size_t unnamed = names.size() + 1 == atom.size() && !is_real(atom[0]) ? 1 : 0;
  Columns columns{};
  for (int axis = 0; axis < kAxes; ++axis) {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) {
      return name[0] == "xyz"[axis] && (name.size() == 1 || name.find_first_of("_([/") == 1);
    });
    if (found == names.end()) return {};
    columns[axis] = found - names.begin() + unnamed;
  }
  const auto holds_number = [&](std::size_t column) { return is_real(atom[column]); };
  if (names.size() + unnamed == atom.size() && std::ranges::all_of(columns.values, holds_number))
    return columns;
  if (std::ranges::is_sorted(columns.values)) return {};
  header.refuse(fmt::format("the comment has x, y and z in another order{}", kNameThem));
}

/// Plain XYZ has a symbol or an atomic number, and then x, y and z. `atoms` is at the first.
Columns plain_columns(Lines atoms) {
  constexpr int kLookedAt = 16;
  const Lines first = atoms;
  const Words& words = first.words();
  const auto is_whole = [](std::string_view word) {
    return to_integer<std::int64_t>(word).has_value();
  };
  if (words.size() == kAxes && is_real(words[0])) return {0, 1, 2};
  if (words.size() > kAxes + 1 && is_whole(words[0]) && !is_real(words[1])) {
    first.refuse(
        fmt::format("an atom starts with a number and a name, as in Tinker's format. Convert that "
                    "with `obabel -itxyz FILE -oxyz`, or else{}",
                    kNameThem.substr(1)));
  }
  if (words.size() > kAxes && is_real(words[0]) && !is_whole(words[0]))
    first.refuse(
        fmt::format("{} stands where the element should{}", ladder::excerpt(words[0]), kNameThem));
  for (int i = 0; i < kLookedAt; ++i) {
    const Words& atom = atoms.words();
    if (atom.size() <= kAxes + 1 || !is_whole(atom[1]) ||
        std::all_of(&atom[2], &atom[4] + 1, is_whole)) {
      if (i == 0 || atom.size() == words.size()) return {1, 2, 3};
      break;
    }
    if (!atoms.next_with_words()) break;
  }
  first.refuse(
      fmt::format("the second column holds whole numbers, which may be types or x{}", kNameThem));
}

/// What a part of the file holds of the frame.
struct Atoms {
  std::vector<double> points;
  std::int64_t lines = 0;
  bool has_ended = false;

  std::int64_t count() const { return std::ssize(points) / kAxes; }
};

struct Frame {
  std::int64_t count;
  Columns columns;
  /// The first.
  Words model;

  std::size_t least_width() const { return std::ranges::max(columns.values) + 1; }

  /// Some programs put the cell's vectors after the atoms.
  static bool is_cell_vector(const Words& words) {
    return words[0].starts_with("VEC") || words[0] == "TV" || words[0] == "Tv";
  }

  bool has_coordinates(const Words& words) const {
    return words.size() >= least_width() && is_real(words[columns[0]]) && !is_cell_vector(words);
  }

  /// Other lines may follow the atoms, as in the files of QM9.
  bool is_like_first(const Words& words) const {
    return has_coordinates(words) && (model.empty() || is_real(words[0]) == is_real(model[0]));
  }

  [[noreturn]] void refuse_end(const Lines& lines, std::int64_t atoms) const {
    lines.refuse(fmt::format("the frame ends after {} atoms, but its count is {}", atoms, count));
  }

  /// `lines` start at the atom `first`.
  Atoms parse(Lines lines, std::int64_t first) const {
    const std::int64_t lines_before = lines.number();
    Atoms atoms;
    for (std::int64_t atom = first; !atoms.has_ended && lines.next_with_words(); ++atom) {
      const Words& words = lines.words();
      if (atom == count && is_like_first(words)) {
        lines.refuse(fmt::format("the frame goes on past its count of {} atoms", count));
      } else if (atom == count || is_cell_vector(words) ||
                 (lines.count() && !has_coordinates(words))) {
        if (atom < count) refuse_end(lines, atom);
        atoms.has_ended = true;
      } else {
        add_point(lines, atom, atoms.points);
      }
    }
    atoms.lines = lines.number() - lines_before;
    return atoms;
  }

  void add_point(const Lines& lines, std::int64_t atom, std::vector<double>& points) const {
    const Words& words = lines.words();
    if (words.size() < least_width()) {
      lines.refuse(
          fmt::format("atom {} (from 0) has {} columns; x, y and z should be {}, {} and {}", atom,
                      words.size(), columns[0] + 1, columns[1] + 1, columns[2] + 1));
    }
    for (const std::size_t column : columns.values) {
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
  std::string_view rest = lines.rest();
  const std::string comment = lower_case(ladder::take_line(rest));
  lines.next();
  Lines atoms = lines;
  if (*count == 0 || !atoms.next_with_words()) return {*count, {1, 2, 3}};
  std::optional<Columns> columns = columns_by_properties(lines, comment);
  if (!columns) columns = columns_by_names(lines, comment, atoms.words());
  return {*count, columns ? *columns : plain_columns(atoms), atoms.words()};
}

}  // namespace

ladder::Array read_xyz(const std::filesystem::path& file) {
  const ladder::TextFile text(file);
  Lines header(file, text.text(), 0);
  const Frame frame = read_frame_header(header);
  ladder::Array points(ladder::type_of<double>, {frame.count, kAxes});
  std::int64_t atoms_read = 0, lines_read = header.number();
  text.parse_in_parts(
      header.rest(), [&](std::string_view part) { return frame.parse({file, part, 0}, 0); },
      [&](std::string_view part, std::optional<Atoms> atoms) {
        if (!atoms || atoms_read + atoms->count() > frame.count) {
          atoms = frame.parse({file, part, lines_read}, atoms_read);
        }
        std::ranges::copy(atoms->points, points.view<double>().data + atoms_read * kAxes);
        atoms_read += atoms->count();
        lines_read += atoms->lines;
        return !atoms->has_ended;
      });
  if (atoms_read < frame.count) frame.refuse_end({file, {}, lines_read + 1}, atoms_read);
  ladder::remark_on(file,
                    fmt::format("the first frame; columns x {}, y {}, z {}", frame.columns[0] + 1,
                                frame.columns[1] + 1, frame.columns[2] + 1));
  return points;
}

}  // namespace fourier
