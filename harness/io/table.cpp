// The rows of a table, parsed on all cores.
#include "ladder/table.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "io/table_layout.hpp"

namespace ladder {
namespace {

std::int64_t line_at(std::string_view text, const char* at) {
  std::int64_t line = 1;
  while (!text.empty() && take_line(text).end() < at) ++line;
  return line;
}

double read_cell(std::string_view cell, const DataColumn& column) {
  const std::optional<double> number = to_number(cell);
  if (column.kind == DataColumn::Kind::flag) {
    const std::string word = lower_case(std::string(cell));
    if (word == "true" || word == "yes" || number == 1) return 1;
    if (word == "false" || word == "no" || number == 0) return 0;
    throw TableFault(cell, fmt::format("{} is {}, not 0 or 1", column.name, excerpt(cell)));
  }
  if (number && std::isfinite(*number)) return *number;
  if (cell.empty()) throw TableFault(cell, column.name + " is empty");
  // Such as "1,896.5", "1'896" or "1 896,5", which may have a no-break space.
  const bool is_grouped =
      cell.find_first_not_of("+-0123456789., '\xC2\xA0\xE2\x80\xAF") == cell.npos &&
      cell.find_first_of("0123456789") < cell.find_first_of("., '\xC2\xE2") &&
      std::isdigit(static_cast<unsigned char>(cell.back())) != 0;
  throw TableFault(cell,
                   fmt::format("{} is {}, not a plain finite number{}", column.name, excerpt(cell),
                               is_grouped ? "; save it without thousands separators" : ""));
}

/// "1,116" is a thousand or about one, depending on who saved it. A table must show which.
struct MarkUse {
  /// The first number with this mark and no exponent. A spreadsheet leaves 1.5e-06 as it is where
  /// it changes other numbers to decimal commas.
  std::string_view first;
  /// The mark has stood where no thousands separator could.
  bool proven = false;

  void note(std::string_view number, std::size_t mark) {
    if (proven && !first.empty()) return;
    const std::size_t start = number.find_first_of("0123456789.,"), digits = mark - start;
    const bool has_exponent = number.find_first_of("eEdD") != std::string_view::npos;
    const bool may_group =
        digits >= 1 && digits <= 3 && number.size() == mark + 4 && number[start] != '0';
    add({has_exponent ? "" : number, has_exponent || !may_group});
  }
  void add(const MarkUse& later) {
    *this = {first.empty() ? later.first : first, proven || later.proven};
  }
};

/// Rows that follow one another. Their lines count from the first of the part, as 0.
struct Part {
  DataTable table;
  MarkUse point, comma;
  std::int64_t lines = 0;
  std::string_view last_row;
  /// What follows the part.
  std::string_view rest;
};

class RowReader {
 public:
  RowReader(const TextFile& file, const std::vector<DataColumn>& columns, TableHeader header)
      : file_(file), columns_(columns), layout_(find_layout(file.text(), columns, header)) {}

  DataTable read(const std::filesystem::path& file) const {
    Part all{.lines = line_at(file_.text(), layout_.rows.begin()), .rest = layout_.rows};
    all.table.file = file;
    all.table.texts.resize(columns_.size());
    for (const auto& position : layout_.positions)
      all.table.present.push_back(position.has_value());
    file_.parse_in_parts(
        layout_.rows, [&](std::string_view text) { return parse(text, text.end()); },
        [&](std::string_view text, std::optional<Part> part) {
          // A quoted cell with line ends in it may have run on into this part, or past it.
          if (!part || text.begin() != all.rest.begin()) part = parse(all.rest, text.end());
          append(*part, all);
          return true;
        });
    require_clear_marks(all.point, all.comma);
    refuse_totals(all.last_row);
    if (!layout_.has_header) refuse_counts(all);
    remark_on(file, fmt::format("{}{}; columns {}", counted(all.table.rows(), "row"),
                                all.comma.first.empty() ? "" : " with decimal commas",
                                describe_columns()));
    return std::move(all.table);
  }

 private:
  /// Such as "x 2, y 3".
  std::string describe_columns() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (const auto& position = layout_.positions[i])
        parts.push_back(fmt::format("{} {}", columns_[i].name, *position + 1));
    }
    return join(parts);
  }

  /// The records that start before `end`.
  Part parse(std::string_view text, const char* end) const {
    Part part{.rest = text};
    part.table.texts.resize(columns_.size());
    for (Cells cells; part.rest.begin() < end;) {
      const std::string_view row = part.rest;
      if (starts_with_comment(row)) {
        refuse_row_as_comment(take_line(part.rest));
        ++part.lines;
        continue;
      }
      const std::int64_t lines = take_record(part.rest, layout_.separator, cells);
      if (lines == 0) throw TableFault::in_line(row, "has a stray quote");
      // pandas writes a lone column's missing value as two quotes.
      if (filled_width(cells) > 0 || (layout_.width == 1 && row.starts_with("\"\"")))
        add_row({row.begin(), part.rest.begin()}, cells, part);
      part.lines += lines;
    }
    return part;
  }

  bool fits(const Cells& cells) const {
    return filled_width(cells) <= layout_.width && cells.size() >= layout_.width;
  }

  /// An id or a colour may start with '#' too, and its row must not vanish.
  void refuse_row_as_comment(std::string_view comment) const {
    const Cells cells = cells_of(comment, layout_.separator);
    if (!fits(cells)) return;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto& position = layout_.positions[i];
      if (position && columns_[i].kind == DataColumn::Kind::number && !to_number(cells[*position]))
        return;
    }
    throw TableFault::in_line(comment, "may be a row or a comment; remove the '#' or the line");
  }

  void add_row(std::string_view row, const Cells& cells, Part& part) const {
    if (!fits(cells))
      throw TableFault::in_line(
          row,
          fmt::format("has {} values, not {}{}", filled_width(cells), layout_.width,
                      cells.size() == 1
                          ? fmt::format(", when split at '{}' like the line that sets the columns",
                                        layout_.separator)
                          : ""));
    for (const std::size_t gap : layout_.gaps) {
      if (cells[gap].empty()) continue;
      throw TableFault::in_line(
          row,
          fmt::format(
              "fills column {}, which is empty on line {}; add a header that names the columns",
              gap + 1, line_at(file_.text(), layout_.rows.begin())));
    }
    part.last_row = row;
    part.table.lines.push_back(part.lines);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      double& number = part.table.numbers.emplace_back();
      const auto& position = layout_.positions[i];
      if (!position) continue;
      const std::string_view cell = cells[*position];
      if (columns_[i].kind == DataColumn::Kind::text) {
        part.table.texts[i].emplace_back(cell);
        continue;
      }
      number = read_cell(cell, columns_[i]);
      const char* const mark =
          std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
      if (mark != cell.end() && columns_[i].kind == DataColumn::Kind::number)
        (*mark == '.' ? part.point : part.comma).note(cell, mark - cell.begin());
    }
  }

  void append(const Part& part, Part& all) const {
    DataTable& table = all.table;
    const DataTable& more = part.table;
    if (table.lines.size() + more.lines.size() > table.lines.capacity()) {
      // For the rest of the file, were it like this part. Growing by doubling would hold the rows
      // twice.
      const double parts = 1.1 * all.rest.size() / (part.rest.begin() - all.rest.begin());
      const auto rows = static_cast<std::size_t>(1.1 * table.rows() + parts * more.rows());
      require_host_memory(1.0 * rows * (columns_.size() + 1) * sizeof(double));
      table.numbers.reserve(rows * columns_.size());
      table.lines.reserve(rows);
      prefer_huge_pages(table.numbers.data(), table.numbers.capacity() * sizeof(double));
      prefer_huge_pages(table.lines.data(), rows * sizeof(std::int64_t));
    }
    table.numbers.insert(table.numbers.end(), more.numbers.begin(), more.numbers.end());
    for (std::size_t i = 0; i < columns_.size(); ++i)
      table.texts[i].insert(table.texts[i].end(), more.texts[i].begin(), more.texts[i].end());
    for (const std::int64_t line : more.lines) table.lines.push_back(all.lines + line);
    all.point.add(part.point);
    all.comma.add(part.comma);
    all.lines += part.lines;
    if (more.rows() > 0) all.last_row = part.last_row;
    all.rest = {part.rest.begin(), file_.text().end()};
  }

  void require_clear_marks(const MarkUse& point, const MarkUse& comma) const {
    const bool has_commas = !comma.first.empty();
    if (has_commas && !point.first.empty()) {
      std::string_view earlier = point.first, later = comma.first;
      if (later.data() < earlier.data()) std::swap(earlier, later);
      throw TableFault(later, fmt::format("{} and {} on line {} mix points and commas; save the "
                                          "table with one decimal mark and no thousands separators",
                                          excerpt(later), excerpt(earlier),
                                          line_at(file_.text(), earlier.begin())));
    }
    const MarkUse &used = has_commas ? comma : point, &other = has_commas ? point : comma;
    const bool is_usual = has_commas == (layout_.separator == ';');
    if (used.first.empty() || used.proven || (is_usual && !other.proven)) return;
    throw TableFault(used.first, excerpt(used.first) +
                                     " may have a decimal mark or a thousands separator; save the "
                                     "table with commas and decimal points");
  }

  /// A spreadsheet's last row may sum up the others, and say so in a column that is not read.
  void refuse_totals(std::string_view row) const {
    constexpr std::array kLabels = {"total",   "totals",  "subtotal", "grandtotal", "sum",
                                    "average", "mean",    "summe",    "gesamt",     "mittelwert",
                                    "median",  "min",     "max",      "std",        "count",
                                    "all",     "centroid"};
    const Cells last = cells_of(row, layout_.separator),
                first = cells_of(layout_.rows, layout_.separator);
    for (std::size_t i = 0; i < last.size(); ++i) {
      if (contains(layout_.positions, i) || !contains(kLabels, key_of(last[i]))) continue;
      if (i < first.size() && contains(kLabels, key_of(first[i]))) continue;  // a category
      throw TableFault::in_line(row, "seems to sum up the other rows; remove it, or rename " +
                                         excerpt(last[i]) + " if it is data");
    }
  }

  /// Among measured values, a first column that numbers the rows, or a first value that counts the
  /// others, is seldom one of them.
  void refuse_counts(const Part& all) const {
    constexpr std::int64_t kFewestRows = 4;
    const std::int64_t rows = all.table.rows();
    if (rows < kFewestRows || (all.point.first.empty() && all.comma.first.empty())) return;
    const std::string_view first = cells_of(layout_.rows, layout_.separator).front();
    bool is_index = layout_.width > 1 && (first == "0" || first == "1");
    for (std::int64_t row = 1; row < rows && is_index; ++row)
      is_index = all.table.numbers[row * columns_.size()] == all.table.numbers[0] + 1.0 * row;
    if (!is_index && (layout_.width > 1 || first != std::to_string(rows - 1))) return;
    throw TableFault::in_line(
        layout_.rows, fmt::format("may start with {}; remove it, or add a header if it is {}",
                                  is_index ? "a column that numbers the rows" : "the count of rows",
                                  columns_.front().name));
  }

  const TextFile& file_;
  const std::vector<DataColumn>& columns_;
  const TableLayout layout_;
};

}  // namespace

std::string DataTable::place(std::int64_t row) const {
  return fmt::format("{}, line {}", file.string(), lines[row]);
}

DataTable read_table(const std::filesystem::path& file, const std::vector<DataColumn>& columns,
                     TableHeader header) {
  const TextFile text(file);
  try {
    return RowReader(text, columns, header).read(file);
  } catch (const TableFault& fault) {
    const std::string line =
        fault.at == nullptr ? "" : fmt::format(", line {}", line_at(text.text(), fault.at));
    throw InputError(fmt::format("{}{}: {}", file.string(), line, fault.what()));
  }
}

}  // namespace ladder
