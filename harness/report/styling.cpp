#include "report/styling.hpp"

#include <fmt/format.h>

#include <cctype>
#include <set>

#include "core/text.hpp"
#include "report/cells.hpp"

namespace ladder {
namespace {

constexpr std::string_view kMicroseconds = " µs";

std::string without_unit(const std::string& heading) {
  if (!heading.ends_with(kMicroseconds)) return heading;
  return heading.substr(0,
                        heading.find_last_not_of(", ", heading.size() - kMicroseconds.size()) + 1);
}

/// So that "over_parent" and "Wall" need no quotes or care.
std::string column_key(const std::string& heading) {
  std::string key = lower_case(without_unit(heading));
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// The first column stays. The wanted ones that it has are added to `found`.
void choose_columns(const std::vector<std::string>& wanted, Table& table,
                    std::set<std::string>& found) {
  std::vector<std::size_t> places = {0};
  for (const std::string& name : wanted) {
    const auto column = std::ranges::find_if(table.columns, [&](const Column& one) {
      return column_key(one.heading) == column_key(name) ||
             (name == "rate" && one.heading.ends_with("/s"));
    });
    if (column == table.columns.end()) continue;
    found.insert(name);
    const std::size_t place = column - table.columns.begin();
    if (!contains(places, place)) places.push_back(place);
  }
  if (places.size() == 1) return;  // The choice is for another kind of table.
  const auto chosen = [&]<class T>(const std::vector<T>& all) {
    std::vector<T> kept;
    kept.reserve(places.size());
    for (const std::size_t place : places) kept.push_back(all[place]);
    return kept;
  };
  table.columns = chosen(table.columns);
  for (std::vector<Cell>& row : table.rows) row = chosen(row);
}

/// Whole words only, and in one pass, so that a display name is never replaced in turn.
void rename(std::string& text, const std::map<std::string, std::string>& names,
            std::set<std::string>& found) {
  const auto is_in_name = [&](std::size_t i) {
    return i < text.size() && (std::isalnum(static_cast<unsigned char>(text[i])) != 0 ||
                               text[i] == '_' || text[i] == '-');
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_in_name(at - 1)) continue;
    // From the last, so that of two names that start alike the longer is taken.
    const auto name = std::find_if(names.rbegin(), names.rend(), [&](const auto& one) {
      return text.compare(at, one.first.size(), one.first) == 0 &&
             !is_in_name(at + one.first.size());
    });
    if (name == names.rend()) continue;
    found.insert(name->first);
    text.replace(at, name->first.size(), name->second);
    at += name->second.size() - 1;
  }
}

/// In a sentence only variants are renamed, since a heading such as "mean" is also a plain word.
void rename_all(const std::map<std::string, std::string>& names,
                const std::set<std::string>& variants, Table& table, std::set<std::string>& found) {
  std::map<std::string, std::string> of_variants = names;
  std::erase_if(of_variants, [&](const auto& name) { return !variants.contains(name.first); });
  rename(table.caption, of_variants, found);
  for (std::string& note : table.notes) rename(note, of_variants, found);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    rename(table.columns[column].heading, names, found);
    if (table.columns[column].kind == ColumnKind::prose) continue;
    for (std::vector<Cell>& row : table.rows) rename(row[column].before, names, found);
  }
}

}  // namespace

void note_intervals(double widest, Table& table) {
  if (widest > 0)
    table.notes.push_back(
        fmt::format("Every 95% interval is within {:.0f}%.", std::ceil(100 * widest)));
}

void make_brief(Table& table) {
  double widest = 0;
  for (std::vector<Cell>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      Cell& cell = row[column];
      if (!cell.estimate) continue;
      const auto [value, reach, unit] = *cell.estimate;
      widest = std::max(widest, reach / value);
      const Cell brief = unit == kTimeUnit ? brief_time(value) : three_digits(value, unit);
      std::tie(cell.number, cell.after) = std::tie(brief.number, brief.after);
      if (unit == kTimeUnit)
        table.columns[column].heading = without_unit(table.columns[column].heading);
    }
  }
  for (std::vector<Cell>& row : table.rows) {
    if (row.front().before == "baseline, µs") row.front() = "its time";
  }
  if (const std::size_t unit = table.caption.rfind(" in µs."); unit != std::string::npos)
    table.caption.replace(unit, std::string::npos, ".");
  note_intervals(widest, table);
  table.marks_best = true;
}

void apply_style(const Style& style, const std::set<std::string>& variants,
                 std::vector<Table>& tables) {
  std::set<std::string> taken;
  for (const std::string& variant : variants) {
    const std::string& shown = style.names.contains(variant) ? style.names.at(variant) : variant;
    if (!taken.insert(shown).second) throw InputError("--name would show two variants as " + shown);
  }
  if (tables.size() != 1 && !(style.caption.empty() && style.label.empty())) {
    throw InputError(fmt::format(
        "--caption and --label are for one table, and this report has {}; select fewer cases",
        tables.size()));
  }
  std::set<std::string> columns, names, unused;
  std::vector<std::string> headings;
  for (Table& table : tables) {
    for (const Column& column : table.columns) {
      if (!contains(headings, without_unit(column.heading)))
        headings.push_back(without_unit(column.heading));
    }
    const bool takes_essentials = style.width == "column" && style.columns.empty();
    choose_columns(takes_essentials ? table.essentials : style.columns, table,
                   takes_essentials ? unused : columns);
    if (!style.width.empty()) make_brief(table);
    if (!style.names.empty()) rename_all(style.names, variants, table, names);
    if (!style.caption.empty()) table.caption = style.caption;
    table.label = style.label;
  }
  for (const std::string& column : style.columns) {
    if (!columns.contains(column)) throw unknown_name("column", column, headings);
  }
  for (const auto& [name, shown] : style.names) {
    if (!names.contains(name)) throw InputError("--name " + name + " is in none of these tables");
  }
}

}  // namespace ladder
