#include "ladder/table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "core/text.hpp"
#include "io/records.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

using Cells = Records::Cells;
using Columns = std::vector<DataColumn>;

/// Commas come after the separators that go with decimal commas.
constexpr std::string_view kSeparators = "\t;|, ";
constexpr std::int64_t kMostTitleLines = 1000;
constexpr int kAbsent = -1;

/// A fault on a line. read_table adds the file's name.
InputError fault(std::int64_t line, const std::string& what) {
  return InputError{fmt::format("line {}: {}", line, what)};
}

std::string shown(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

/// With a decimal point or comma, and Fortran's D for an exponent too.
std::optional<double> to_number(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const auto parses = [&](std::string_view text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size();
  };
  if (parses(cell)) return value;
  std::string respelled(cell);
  for (char& c : respelled) c = c == ',' ? '.' : c == 'D' || c == 'd' ? 'e' : c;
  return parses(respelled) ? std::optional(value) : std::nullopt;
}

bool is_number(std::string_view cell) { return to_number(cell).has_value(); }

/// Spreadsheets pad rows with empty cells.
std::int64_t filled_width(const Cells& cells) {
  std::int64_t width = std::ssize(cells);
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::string key_of(std::string_view name) {
  std::string key = lower_case(std::string(name));
  std::erase_if(key, [](unsigned char c) { return std::isalnum(c) == 0; });
  return key;
}

bool names(std::string_view cell, const DataColumn& column) {
  if (column.any_unit) cell = cell.substr(0, cell.find_first_of("(["));
  return key_of(cell) == key_of(column.name);
}

/// How the rows are laid out, and where they start.
struct Layout {
  Records rows;
  char separator;
  std::int64_t width;
  /// The cell of each column that was asked for.
  std::vector<int> positions;
};

Layout layout_of_header(Records rows, std::int64_t line, char separator, const Cells& cells,
                        const Columns& columns) {
  Layout layout{rows, separator, filled_width(cells)};
  for (const DataColumn& column : columns) {
    const auto matches = [&](std::string_view cell) { return names(cell, column); };
    if (std::ranges::count_if(cells, matches) > 1) {
      throw fault(line, fmt::format("two columns are named '{}'", column.name));
    }
    const auto found = std::ranges::find_if(cells, matches);
    layout.positions.push_back(found == cells.end() ? kAbsent
                                                    : static_cast<int>(found - cells.begin()));
  }
  return layout;
}

/// The lines above a table without a header must be neither a damaged row nor a header of other
/// names.
void require_titles(Records above, const Layout& layout, const std::string& expected) {
  for (Cells cells; above.line() < layout.rows.line(); above.skip_line()) {
    if (above.at_comment() || !Records(above).read(layout.separator, cells)) continue;
    const bool wide = filled_width(cells) >= std::max<std::int64_t>(layout.width, 2);
    if (!wide && std::ranges::none_of(cells, is_number)) continue;
    throw fault(above.line(), fmt::format("{} is neither a header with {} nor a row of numbers",
                                          shown(above.peek_line()), expected));
  }
}

Layout layout_of_first_row(Layout layout, const Records& start, const Columns& columns,
                           const std::string& expected) {
  if (layout.width > std::ssize(columns)) {
    throw fault(layout.rows.line(),
                fmt::format("{} has {} values; add a header that names the columns {}",
                            shown(layout.rows.peek_line()), layout.width, expected));
  }
  require_titles(start, layout, expected);
  for (int i = 0; i < std::ssize(columns); ++i) {
    layout.positions.push_back(i < layout.width ? i : kAbsent);
  }
  return layout;
}

/// The first line that is a header, or a row of numbers, under some separator decides the layout.
Layout find_layout(const Records& start, const Columns& columns, TableHeader header) {
  Columns required = columns;
  std::erase_if(required, [](const DataColumn& column) { return column.optional; });
  const std::string expected = join(names_of(required));
  std::size_t fewest_missing = required.size();
  std::string complaint = "there is no header with the columns " + expected;

  Cells cells;
  for (Records at = start; !at.done() && at.line() <= kMostTitleLines; at.skip_line()) {
    for (const char separator : kSeparators) {
      Records next = at;
      if (!next.read(separator, cells) || cells.empty()) continue;
      if (cells.front() == "#" && separator == ' ') cells.erase(cells.begin());  // as NumPy writes
      Columns missing = required;
      std::erase_if(missing, [&](const DataColumn& column) {
        return std::ranges::any_of(cells, [&](auto cell) { return names(cell, column); });
      });
      const std::int64_t width = filled_width(cells);
      const bool prose = separator == ' ' && at.at_comment() && width > std::ssize(columns);
      if (missing.empty() && !prose) {
        return layout_of_header(next, at.line(), separator, cells, columns);
      }
      if (at.at_comment()) continue;
      if (missing.size() < fewest_missing) {
        fewest_missing = missing.size();
        complaint = fault(at.line(), "the header lacks " + join(names_of(missing))).what();
      }
      if (width < std::ssize(required)) continue;
      if (!std::all_of(cells.begin(), cells.begin() + width, is_number)) continue;
      if (header == TableHeader::required) throw InputError(complaint);
      return layout_of_first_row({at, separator, width}, start, columns, expected);
    }
  }
  throw InputError(complaint);
}

/// "1,116" is a thousand or about one, depending on who saved it. A file must show which.
class DecimalMarks {
 public:
  void note(std::string_view number, std::int64_t line) {
    const auto* mark = std::ranges::find_if(number, [](char c) { return c == '.' || c == ','; });
    if (mark == number.end()) return;
    if (first_.empty()) {
      first_ = number;
      first_line_ = line;
      mark_ = *mark;
    }
    if (*mark != mark_) {
      throw fault(line, fmt::format("{} and {} on line {} mix points and commas; save the table "
                                    "with one decimal mark and no thousands separators",
                                    shown(number), shown(first_), first_line_));
    }
    proven_ = proven_ || !could_group_thousands(number);
  }

  void require_clear(char separator) const {
    const char usual = separator == ';' ? ',' : '.';
    if (first_.empty() || proven_ || mark_ == usual) return;
    throw fault(first_line_, fmt::format("{} may have a decimal mark or a thousands separator; "
                                         "save the table with commas and decimal points",
                                         shown(first_)));
  }

 private:
  bool could_group_thousands(std::string_view number) const {
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    const std::size_t mark = number.find(mark_);
    return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
           number.find_first_of("eEdD") == std::string_view::npos;
  }

  std::string_view first_;
  std::int64_t first_line_ = 0;
  char mark_ = '.';
  bool proven_ = false;
};

double read_flag(std::string_view cell, const DataColumn& column, std::int64_t line) {
  const std::string word = lower_case(std::string(cell));
  if (word == "true" || word == "yes" || to_number(cell) == 1) return 1;
  if (word == "false" || word == "no" || to_number(cell) == 0) return 0;
  throw fault(line, fmt::format("{} is {}, not 0 or 1", column.name, shown(cell)));
}

double read_number(std::string_view cell, const DataColumn& column, std::int64_t line) {
  const std::optional<double> number = to_number(cell);
  if (number && std::isfinite(*number)) return *number;
  if (cell.empty()) throw fault(line, column.name + " is empty");
  throw fault(line, fmt::format("{} is {}, not a plain finite number", column.name, shown(cell)));
}

void read_rows(const Layout& layout, const Columns& columns, DataTable& table) {
  DecimalMarks marks;
  Cells cells;
  for (Records records = layout.rows; !records.done();) {
    if (records.at_comment()) {
      records.skip_line();
      continue;
    }
    const Records start = records;
    const std::int64_t line = start.line();
    if (!records.read(layout.separator, cells)) {
      throw fault(line, shown(start.peek_line()) + " has a stray quote");
    }
    const std::int64_t width = filled_width(cells);
    if (width == 0) continue;
    if (width > layout.width || std::ssize(cells) < layout.width) {
      throw fault(line, fmt::format("{} has {} values, not {}", shown(start.peek_line()), width,
                                    layout.width));
    }
    table.lines.push_back(line);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      double& number = table.numbers.emplace_back();
      if (!table.present[i]) continue;
      const std::string_view cell = cells[layout.positions[i]];
      if (columns[i].kind == DataColumn::Kind::text) {
        table.texts[i].emplace_back(cell);
      } else if (columns[i].kind == DataColumn::Kind::flag) {
        number = read_flag(cell, columns[i], line);
      } else {
        number = read_number(cell, columns[i], line);
        marks.note(cell, line);
      }
    }
  }
  marks.require_clear(layout.separator);
}

}  // namespace

std::string DataTable::place(std::int64_t row) const {
  return fmt::format("{}, line {}", file.string(), lines[row]);
}

DataTable read_table(const std::filesystem::path& file, const Columns& columns,
                     TableHeader header) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string bytes = read_text(file);
  std::string_view text = bytes;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(file.string() + ": it is binary or UTF-16; save it as CSV in UTF-8");
  }
  try {
    const Layout layout = find_layout(Records(text), columns, header);
    DataTable table{.file = file};
    table.texts.resize(columns.size());
    for (const int position : layout.positions) table.present.push_back(position != kAbsent);
    read_rows(layout, columns, table);
    return table;
  } catch (const InputError& error) {
    const std::string_view what = error.what();
    throw InputError(
        fmt::format("{}{} {}", file.string(), what.starts_with("line ") ? ',' : ':', what));
  }
}

}  // namespace ladder
