#include "io/table_layout.hpp"

#include <fmt/format.h>

#include <array>

#include "core/text.hpp"

namespace ladder {
namespace {

using Columns = std::vector<DataColumn>;

/// Commas come after the separators that go with decimal commas.
constexpr std::string_view kSeparators = "\t;|, ";
constexpr std::int64_t kMostTitleLines = 1000;

bool is_number(std::string_view cell) { return to_number(cell).has_value(); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Such as "nm", "W/(m K)", "1/s" or "-", but not a damaged or missing number.
bool could_be_unit(std::string_view cell) {
  constexpr std::array kMissing = {"na", "nan", "null", "none", "nil", "missing", "error"};
  if (cell.starts_with('#') || is_number(cell) || contains(kMissing, key_of(cell))) return false;
  const bool has_stroke = cell.find('/') != std::string_view::npos;
  // Otherwise a digit can only be a power, as in m3, m^3 or s-1.
  for (std::size_t i = 0; i < cell.size() && !has_stroke; ++i) {
    if (!is_digit(cell[i])) continue;
    if (i == 0 || (i == 1 && cell[0] == '-') || contains(std::string_view(" .,+("), cell[i - 1])) {
      return false;
    }
  }
  return true;
}

/// A column's heading, and what stands under it in a row of units.
struct Heading {
  std::string_view name;
  std::string_view unit;

  bool names(const DataColumn& column) const {
    const std::string key = key_of(column.name);
    const std::string_view bare = column.any_unit ? name.substr(0, brackets()) : name;
    return key_of(bare) == key || (!key_of(name).empty() && key_of(name) + key_of(unit) == key);
  }

  /// Ladder converts nothing, so a unit must not contradict the column that this names.
  bool unit_fits(const DataColumn& column) const {
    if (column.radians && (in_degrees(unit) || in_degrees(name.substr(brackets())))) return false;
    if (column.any_unit || column.kind != DataColumn::Kind::number) return true;
    std::string_view ending = column.name;
    while (!ending.empty() && key_of(ending) != key_of(unit)) {
      ending.remove_prefix(std::min(ending.find('_', 1), ending.size()));
    }
    return key_of(ending) == key_of(unit);
  }

 private:
  std::size_t brackets() const { return std::min(name.find_first_of("(["), name.size()); }

  static bool in_degrees(std::string_view unit) {
    const std::string key = key_of(unit);
    return key.starts_with("deg") || key.starts_with("grad") || contains(unit, '\xB0');
  }
};

/// A line read as a header, with the row of units below it if there is one.
class Header {
 public:
  Header(std::int64_t line, const Cells& cells, const Records& below, char separator,
         bool may_have_units)
      : line_(line), layout_{below, separator, filled_width(cells)} {
    Records next = below;
    Cells units;
    const bool has_units = may_have_units && !next.at_comment() && next.read(separator, units) &&
                           filled_width(units) <= layout_.width &&
                           std::ssize(units) >= layout_.width &&
                           std::ranges::all_of(units, could_be_unit);
    if (has_units) layout_.rows = next;
    for (std::int64_t i = 0; i < layout_.width; ++i) {
      headings_.push_back({cells[i], has_units ? units[i] : ""});
    }
  }

  Columns lacking(Columns columns) const {
    std::erase_if(columns, [&](const DataColumn& column) { return !cells_of(column).empty(); });
    return columns;
  }

  TableLayout layout(const Columns& columns) const {
    TableLayout layout = layout_;
    for (const DataColumn& column : columns) {
      const std::vector<int> cells = cells_of(column);
      if (cells.size() > 1) {
        throw fault(line_, fmt::format("two columns are named '{}'", column.name));
      }
      layout.positions.push_back(cells.empty() ? TableLayout::kAbsent : cells.front());
      if (cells.empty() || headings_[cells.front()].unit_fits(column)) continue;
      const auto [name, unit] = headings_[cells.front()];
      throw fault(line_, fmt::format("{}{} is not in {}; convert the column", excerpt(name),
                                     unit.empty() ? "" : " in " + excerpt(unit),
                                     column.radians ? "radians" : "the unit of " + column.name));
    }
    return layout;
  }

 private:
  std::vector<int> cells_of(const DataColumn& column) const {
    std::vector<int> cells;
    for (int i = 0; i < std::ssize(headings_); ++i) {
      if (headings_[i].names(column)) cells.push_back(i);
    }
    return cells;
  }

  std::int64_t line_;
  TableLayout layout_;
  std::vector<Heading> headings_;
};

/// The lines above a table without a header must be neither a damaged row nor a header of other
/// names.
void require_titles(Records above, const TableLayout& layout, const std::string& expected) {
  const std::int64_t values = layout.width - std::ssize(layout.gaps);
  for (Cells cells; above.line() < layout.rows.line(); above.skip_line()) {
    if (above.at_comment() || !Records(above).read(layout.separator, cells)) continue;
    const bool wide = filled_width(cells) >= std::max<std::int64_t>(values, 2);
    if (!wide && std::ranges::none_of(cells, is_number)) continue;
    throw fault(above.line(), fmt::format("{} is neither a header with {} nor a row of numbers",
                                          above.shown(), expected));
  }
}

/// `cells` are numbers or empty.
TableLayout layout_of_first_row(const Records& row, char separator, const Cells& cells,
                                const Columns& columns, const std::string& expected) {
  TableLayout layout{row, separator, filled_width(cells)};
  for (int i = 0; i < layout.width; ++i) {
    (cells[i].empty() ? layout.gaps : layout.positions).push_back(i);
  }
  if (layout.positions.size() > columns.size()) {
    throw fault(row.line(), fmt::format("{} has {} values; add a header that names the columns {}",
                                        row.shown(), layout.positions.size(), expected));
  }
  layout.positions.resize(columns.size(), TableLayout::kAbsent);
  return layout;
}

bool is_row_of_numbers(const Cells& cells, std::int64_t fewest) {
  const std::int64_t numbers = std::ranges::count_if(cells, is_number);
  return numbers >= fewest && numbers + std::ranges::count(cells, "") == std::ssize(cells);
}

}  // namespace

std::string key_of(std::string_view name) {
  std::string key;
  for (const unsigned char c : name) {
    // The superscripts of m² and m³ end in these bytes, in UTF-8 as on Windows.
    if (c == 0xB2 || c == 0xB3) key += c == 0xB2 ? '2' : '3';
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  return key;
}

TableLayout find_layout(std::string_view text, const Columns& columns, TableHeader header) {
  Columns required = columns;
  std::erase_if(required, [](const DataColumn& column) { return column.optional; });
  // Only a column of numbers tells a row of units from a row of data.
  const bool has_numbers = std::ranges::any_of(
      required, [](const DataColumn& column) { return column.kind == DataColumn::Kind::number; });
  const std::string expected = join(names_of(required));
  std::size_t fewest_missing = required.size();
  std::string complaint = "there is no header with the columns " + expected;

  const Records start(text, 1);
  Cells cells;
  for (Records at = start; !at.done() && at.line() <= kMostTitleLines; at.skip_line()) {
    for (const char separator : kSeparators) {
      Records next = at;
      if (!next.read(separator, cells) || cells.empty()) continue;
      if (cells.front() == "#" && separator == ' ') cells.erase(cells.begin());  // as NumPy writes
      const Header candidate(at.line(), cells, next, separator, has_numbers);
      const Columns missing = candidate.lacking(required);
      const bool prose =
          separator == ' ' && at.at_comment() && filled_width(cells) > std::ssize(columns);
      if (missing.empty() && !prose) return candidate.layout(columns);
      if (at.at_comment()) continue;
      if (missing.size() < fewest_missing) {
        fewest_missing = missing.size();
        complaint = fault(at.line(), "the header lacks " + join(names_of(missing))).what();
      }
      if (!is_row_of_numbers(cells, std::ssize(required))) continue;
      if (header == TableHeader::required) throw InputError(complaint);
      TableLayout layout = layout_of_first_row(at, separator, cells, columns, expected);
      require_titles(start, layout, expected);
      return layout;
    }
  }
  throw InputError(complaint);
}

}  // namespace ladder
