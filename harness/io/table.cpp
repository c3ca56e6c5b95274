// The rows of a table, parsed on all cores.
#include "ladder/table.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "io/decimal_marks.hpp"
#include "io/table_layout.hpp"

namespace ladder {
namespace {

using Columns = std::vector<DataColumn>;

double read_flag(std::string_view cell, const DataColumn& column, std::int64_t line) {
  const std::string word = lower_case(std::string(cell));
  if (word == "true" || word == "yes" || to_number(cell) == 1) return 1;
  if (word == "false" || word == "no" || to_number(cell) == 0) return 0;
  throw fault(line, fmt::format("{} is {}, not 0 or 1", column.name, excerpt(cell)));
}

/// Such as "1,896.5", "1'896" or "1 896,5".
bool has_grouped_digits(std::string_view cell) {
  constexpr std::string_view kMarks = "., '\xC2\xA0\xE2\x80\xAF";  // with the no-break spaces
  std::string digits(cell);
  std::erase_if(digits, [&](char c) { return contains(kMarks, c); });
  return digits.find_first_not_of("+-0123456789") == std::string::npos && to_number(digits);
}

double read_number(std::string_view cell, const DataColumn& column, std::int64_t line) {
  const std::optional<double> number = to_number(cell);
  if (number && std::isfinite(*number)) return *number;
  if (cell.empty()) throw fault(line, column.name + " is empty");
  throw fault(
      line, fmt::format("{} is {}, not a plain finite number{}", column.name, excerpt(cell),
                        has_grouped_digits(cell) ? "; save it without thousands separators" : ""));
}

/// Rows that follow one another. Their lines count from the first line of the part, as 0.
struct Part {
  DataTable table;
  DecimalMarks marks;
  std::int64_t line_count = 0;
  const char* end = nullptr;
  std::string_view last_row;
};

class RowReader {
 public:
  RowReader(const TextFile& file, const Columns& columns, TableHeader header)
      : file_(file),
        columns_(columns),
        layout_(find_layout(file.text(), columns, header)),
        next_(layout_.rows) {
    table_.texts.resize(columns.size());
    for (const int position : layout_.positions) {
      table_.present.push_back(position != TableLayout::kAbsent);
    }
  }

  DataTable read() && {
    file_.parse_in_parts(
        layout_.rows.rest(),
        [&](std::string_view text) {
          return parse({text, 0}, text.end());
        },
        [&](std::string_view text, std::optional<Part> part) {
          // A quoted cell with line ends in it may have run on into this part, or past it.
          if (!part || text.begin() != next_.rest().begin()) part = parse(next_, text.end());
          append(*part);
          return true;
        });
    marks_.require_clear(layout_.separator);
    refuse_totals();
    return std::move(table_);
  }

 private:
  /// The records that start before `end`.
  Part parse(Records records, const char* end) const {
    const std::int64_t first_line = records.line();
    Part part;
    part.table.texts.resize(columns_.size());
    for (Cells cells; records.rest().begin() < end;) {
      if (records.at_comment()) {
        refuse_row_as_comment(records);
        records.skip_line();
        continue;
      }
      const Records row = records;
      if (!records.read(layout_.separator, cells)) {
        throw fault(row.line(), row.shown() + " has a stray quote");
      }
      if (filled_width(cells) == 0) continue;
      require_layout(row, cells);
      add_row(cells, row.line(), row.line() - first_line, part);
      part.last_row = {row.rest().begin(), records.rest().begin()};
    }
    part.line_count = records.line() - first_line;
    part.end = records.rest().begin();
    return part;
  }

  /// An id or a colour may start with '#' too, and its row must not vanish.
  void refuse_row_as_comment(const Records& comment) const {
    Cells cells;
    if (!Records(comment).read(layout_.separator, cells)) return;
    if (filled_width(cells) > layout_.width || std::ssize(cells) < layout_.width) return;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const int position = layout_.positions[i];
      if (position == TableLayout::kAbsent || columns_[i].kind != DataColumn::Kind::number)
        continue;
      if (!to_number(cells[position])) return;
    }
    throw fault(comment.line(),
                comment.shown() + " may be a row or a comment; remove the '#' or the line");
  }

  void require_layout(const Records& row, const Cells& cells) const {
    const std::int64_t width = filled_width(cells);
    if (width > layout_.width || std::ssize(cells) < layout_.width) {
      throw fault(row.line(),
                  fmt::format("{} has {} values, not {}", row.shown(), width, layout_.width));
    }
    for (const int gap : layout_.gaps) {
      if (cells[gap].empty()) continue;
      throw fault(row.line(), fmt::format("{} fills column {}, which is empty on line {}; add a "
                                          "header that names the columns",
                                          row.shown(), gap + 1, layout_.rows.line()));
    }
  }

  void add_row(const Cells& cells, std::int64_t line, std::int64_t line_in_part, Part& part) const {
    part.table.lines.push_back(line_in_part);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      double& number = part.table.numbers.emplace_back();
      if (layout_.positions[i] == TableLayout::kAbsent) continue;
      const std::string_view cell = cells[layout_.positions[i]];
      if (columns_[i].kind == DataColumn::Kind::text) {
        part.table.texts[i].emplace_back(cell);
      } else if (columns_[i].kind == DataColumn::Kind::flag) {
        number = read_flag(cell, columns_[i], line);
      } else {
        number = read_number(cell, columns_[i], line);
        part.marks.note(cell, line_in_part);
      }
    }
  }

  void append(const Part& part) {
    const DataTable& more = part.table;
    if (table_.lines.size() + more.lines.size() > table_.lines.capacity()) make_room(part);
    table_.numbers.insert(table_.numbers.end(), more.numbers.begin(), more.numbers.end());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      table_.texts[i].insert(table_.texts[i].end(), more.texts[i].begin(), more.texts[i].end());
    }
    for (const std::int64_t line : more.lines) table_.lines.push_back(next_.line() + line);
    marks_.add(part.marks, next_.line());
    if (more.rows() > 0) last_row_ = part.last_row;
    next_ = {{part.end, file_.text().end()}, next_.line() + part.line_count};
  }

  /// For the rest of the file, were it like `part`. Growing by doubling would hold the rows twice.
  void make_room(const Part& part) {
    constexpr double kMargin = 1.1;
    const double parts = 1.0 * next_.rest().size() / (part.end - next_.rest().begin());
    const auto rows =
        static_cast<std::size_t>(kMargin * (table_.rows() + parts * part.table.rows()));
    require_host_memory(1.0 * rows * (columns_.size() + 1) * sizeof(double));
    const auto reserve = [](auto& values, std::size_t count) {
      values.reserve(count);
      prefer_huge_pages(values.data(), count * sizeof values.front());
    };
    reserve(table_.numbers, rows * columns_.size());
    reserve(table_.lines, rows);
  }

  /// A spreadsheet's last row may sum up the others, and say so in a column that is not read.
  void refuse_totals() const {
    constexpr std::array kLabels = {"total",   "totals", "subtotal", "grandtotal", "sum",
                                    "average", "mean",   "summe",    "gesamt",     "mittelwert"};
    Cells last, first;
    Records(last_row_, 0).read(layout_.separator, last);
    Records(layout_.rows).read(layout_.separator, first);
    for (int i = 0; i < std::ssize(last); ++i) {
      if (contains(layout_.positions, i) || !contains(kLabels, key_of(last[i]))) continue;
      if (i < std::ssize(first) && contains(kLabels, key_of(first[i]))) continue;  // a category
      throw fault(table_.lines.back(),
                  Records(last_row_, 0).shown() +
                      " seems to sum up the other rows; remove it, or rename " + excerpt(last[i]) +
                      " if it is data");
    }
  }

  const TextFile& file_;
  const Columns& columns_;
  const TableLayout layout_;
  /// What has not been appended yet.
  Records next_;
  DataTable table_;
  DecimalMarks marks_;
  std::string_view last_row_;
};

}  // namespace

std::string DataTable::place(std::int64_t row) const {
  return fmt::format("{}, line {}", file.string(), lines[row]);
}

DataTable read_table(const std::filesystem::path& file, const Columns& columns,
                     TableHeader header) {
  const TextFile text(file);
  try {
    DataTable table = RowReader(text, columns, header).read();
    table.file = file;
    return table;
  } catch (const InputError& error) {
    const std::string_view what = error.what();
    throw InputError(
        fmt::format("{}{} {}", file.string(), what.starts_with("line ") ? ',' : ':', what));
  }
}

}  // namespace ladder
