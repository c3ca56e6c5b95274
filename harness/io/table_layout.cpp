#include "io/table_layout.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>
#include <set>

#include "core/text.hpp"

namespace ladder {
namespace {

using Columns = std::vector<DataColumn>;

bool is_number(std::string_view cell) { return to_number(cell).has_value(); }

/// Such as "nm", "W/(m K)", "1/s" or "-", but not a damaged or missing number.
bool could_be_unit(std::string_view cell) {
  constexpr std::array kMissing = {"na", "nan", "null", "none", "nil", "missing", "error"};
  // Without a stroke, a digit can only be a power, as in m3, m^3 or s-1.
  static const std::regex kAmount(R"((^-?|[ .,+(])\d)");
  constexpr std::size_t kLongest = 100;
  // A sign such as ° or Å may stand alone, but more of them may be digits of another script.
  const bool is_foreign = key_of(cell).empty() &&
                          std::ranges::count_if(cell, [](unsigned char c) { return c > 127; }) > 2;
  return cell.size() <= kLongest && !is_foreign && !cell.starts_with('#') && !is_number(cell) &&
         !contains(kMissing, key_of(cell)) &&
         (contains(cell, '/') || !std::regex_search(cell.begin(), cell.end(), kAmount));
}

std::size_t unit_start(std::string_view name) {
  return std::min(name.find_first_of("(["), name.size());
}

/// Without the '#' that NumPy puts first. Between spaces, "x (nm)" is still one heading.
Cells headings_of(std::string_view line, char separator) {
  Cells headings;
  for (const std::string_view cell :
       cells_of(line.substr(line.starts_with("# ") ? 2 : 0), separator)) {
    const bool is_unit =
        separator == ' ' && !headings.empty() && !cell.empty() && unit_start(cell) == 0;
    if (is_unit) headings.back() = {headings.back().begin(), cell.end()};
    if (!is_unit) headings.push_back(cell);
  }
  headings.resize(filled_width(headings));
  return headings;
}

bool heading_names(std::string_view name, std::string_view unit, const DataColumn& column) {
  const std::string key = key_of(column.name);
  return key_of(column.any_unit ? name.substr(0, unit_start(name)) : name) == key ||
         (!key_of(name).empty() && key_of(name) + key_of(unit) == key);
}

/// Ladder converts nothing, so a unit must not contradict the column.
void require_unit(std::string_view name, std::string_view unit, const DataColumn& column) {
  const auto in_degrees = [](std::string_view text) {
    return key_of(text).starts_with("deg") || key_of(text).starts_with("grad") ||
           contains(text, '\xB0');
  };
  const bool degrees =
      column.radians && (in_degrees(unit) || in_degrees(name.substr(unit_start(name))));
  const bool is_free = column.any_unit || column.kind != DataColumn::Kind::number;
  std::string_view ending = column.name;
  while (!ending.empty() && key_of(ending) != key_of(unit))
    ending.remove_prefix(std::min(ending.find('_', 1), ending.size()));
  if (!degrees && (is_free || key_of(ending) == key_of(unit))) return;
  throw TableFault(name, fmt::format("{}{} is not in {}; convert the column", excerpt(name),
                                     unit.empty() ? "" : " in " + excerpt(unit),
                                     column.radians ? "radians" : "the unit of " + column.name));
}

std::string_view first_row_of(std::string_view text, char separator) {
  while (!text.empty() &&
         (starts_with_comment(text) || filled_width(cells_of(text, separator)) == 0))
    take_line(text);
  return text;
}

/// The layout if `line` is the header. Otherwise `missing` gets the required columns that it lacks.
std::optional<TableLayout> read_header(std::string_view line, char separator,
                                       const Columns& columns, Columns& missing) {
  const Cells headings = headings_of(line, separator);
  TableLayout layout{line, separator, headings.size()};
  Cells units;
  take_record(layout.rows, separator, units);
  // Only a column of numbers tells a row of units from a row of data.
  const auto is_numeric = [](const DataColumn& c) {
    return !c.optional && c.kind == DataColumn::Kind::number;
  };
  std::string_view below = layout.rows;
  const bool has_units = std::ranges::any_of(columns, is_numeric) && !starts_with_comment(below) &&
                         take_record(below, separator, units) > 0 &&
                         filled_width(units) <= layout.width && units.size() >= layout.width &&
                         std::ranges::all_of(units, could_be_unit);
  if (has_units) layout.rows = below;
  if (!has_units) units.assign(layout.width, "");

  std::vector<std::vector<std::size_t>> found(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t i = 0; i < layout.width; ++i) {
      if (heading_names(headings[i], units[i], columns[c])) found[c].push_back(i);
    }
    if (found[c].empty() && !columns[c].optional) missing.push_back(columns[c]);
  }
  if (!missing.empty()) return {};
  // A remark may mention every column too, but seldom has a word for each cell of a row.
  const std::size_t row_width =
      filled_width(cells_of(first_row_of(layout.rows, separator), separator));
  if (starts_with_comment(line) && separator == ' ' && layout.width > columns.size() &&
      layout.width != row_width)
    return {};
  std::set<std::string> lengths;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (found[c].size() > 1)
      throw TableFault(line, "two columns are named '" + columns[c].name + "'");
    layout.positions.push_back(found[c].empty() ? std::nullopt : std::optional(found[c][0]));
    if (found[c].empty()) continue;
    const std::string_view name = headings[found[c][0]], unit = units[found[c][0]];
    require_unit(name, unit, columns[c]);
    if (columns[c].any_unit && !columns[c].radians)
      lengths.insert(key_of(name.substr(unit_start(name))) + key_of(unit));
  }
  lengths.erase("");
  if (lengths.size() > 1)
    throw TableFault(line, "its columns are in different units; convert them to one");
  return layout;
}

/// Whether a comment names the columns in another order, as "z_nm y_nm x_nm" does with the same
/// letters added to each; or has a word for each cell but not for each column, as "id x y" or "r
/// theta phi".
bool names_other_order(std::string_view comment, const Columns& columns, std::size_t width) {
  static const std::regex kWord(R"([(\[][^)\], ]*[)\]]|(\w+))");
  std::map<std::string, std::vector<std::size_t>> by_addition;
  std::size_t words = 0;
  bool has_symbol = false;
  for (std::cregex_iterator word(comment.begin(), comment.end(), kWord), end; word != end; ++word) {
    const std::string key = key_of(word->str(1));
    words += key.empty() ? 0 : 1;
    has_symbol = has_symbol || (key.size() == 1 && std::isalpha(key[0]) != 0);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::string name = key_of(columns[c].name);
      if (!key.starts_with(name) && !key.ends_with(name)) continue;
      auto& named = by_addition[key.starts_with(name) ? key.substr(name.size())
                                                      : key.substr(0, key.size() - name.size())];
      if (!contains(named, c)) named.push_back(c);
    }
  }
  bool has_some = has_symbol && width > 1;
  for (const auto& [addition, named] : by_addition) {
    if (named.size() == columns.size()) return !std::ranges::is_sorted(named);
    has_some = has_some || named.size() > 1;
  }
  return has_some && words == width;
}

/// `row` starts with numbers, and `text` has no header above it.
TableLayout layout_without_header(std::string_view text, std::string_view row, char separator,
                                  const Columns& columns, const std::string& expected) {
  const Cells cells = cells_of(row, separator);
  TableLayout layout{row, separator, filled_width(cells)};
  layout.has_header = false;
  bool counts_up = true;
  for (std::size_t i = 0; i < layout.width; ++i) {
    if (cells[i].empty()) layout.gaps.push_back(i);
    if (cells[i].empty()) continue;
    counts_up = counts_up && cells[i] == std::to_string(layout.positions.size());
    layout.positions.emplace_back(i);
  }
  const std::size_t values = layout.positions.size();
  std::string_view below = row;
  take_line(below);
  if (counts_up && !first_row_of(below, separator).empty()) {
    throw TableFault::in_line(
        row, "may be a row, or the numbers that pandas gives its columns; put the header " +
                 expected + " above it or in its place");
  }
  if (values > columns.size()) {
    throw TableFault::in_line(
        row,
        fmt::format("has {} values; add a header that names the columns {}{}", values, expected,
                    columns.size() == 1 ? ", or put each value on a line of its own" : ""));
  }
  layout.positions.resize(columns.size());
  constexpr std::size_t kLongestTitle = 1000;
  // The lines above must be neither a damaged row nor a header of other names.
  while (text.begin() < row.begin()) {
    const std::string_view line = take_line(text).substr(0, kLongestTitle);
    // A lone column's decimal commas might part two columns, as a header of two names would show.
    const Cells title =
        cells_of(line, values == 1 && contains(cells.front(), ',') ? ',' : separator);
    if (starts_with_comment(line) ? !names_other_order(line, columns, values)
                                  : filled_width(title) < std::max<std::size_t>(values, 2) &&
                                        std::ranges::none_of(title, is_number))
      continue;
    throw TableFault::in_line(
        line, starts_with_comment(line)
                  ? "seems to name other columns than " + expected +
                        ", or another order; name them exactly"
                  : "is neither a header with " + expected + " nor a row of numbers");
  }
  return layout;
}

}  // namespace

TableLayout find_layout(std::string_view text, const Columns& columns, TableHeader header) {
  constexpr int kMostTitleLines = 1000;
  Columns required = columns;
  std::erase_if(required, [](const DataColumn& column) { return column.optional; });
  const std::string expected = join(names_of(required));
  std::size_t fewest_missing = required.size();
  TableFault complaint(
      {}, "there is no header with the columns " + expected +
              (header == TableHeader::optional ? ", and no row of plain real numbers" : ""));

  std::string_view line = text;
  for (int number = 0; !line.empty() && number < kMostTitleLines; ++number, take_line(line)) {
    // Commas come after the separators that go with decimal commas.
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
      const Cells cells = cells_of(line, separator);
      // A lone column may end in its separator.
      if (cells.empty() ||
          (cells.size() == 1 && separator != ' ' &&
           cells[0].find_last_of(";|,") + 1 == std::max<std::size_t>(cells[0].size(), 1)))
        continue;
      Columns missing;
      if (const auto layout = read_header(line, separator, columns, missing)) return *layout;
      if (!missing.empty() && missing.size() < fewest_missing &&
          (!starts_with_comment(line) || 2 * missing.size() < required.size())) {
        fewest_missing = missing.size();
        complaint = {line, "the header lacks " + join(names_of(missing))};
      }
      if (starts_with_comment(line)) continue;
      const auto numbers = std::ranges::count_if(cells, is_number);
      if (numbers < std::ssize(required) ||
          numbers + std::ranges::count(cells, "") < std::ssize(cells))
        continue;
      if (header == TableHeader::required) throw TableFault(complaint);
      return layout_without_header(text, line, separator, columns, expected);
    }
  }
  throw TableFault(complaint);
}

}  // namespace ladder
