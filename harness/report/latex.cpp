#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/formats.hpp"
#include "report/latex_text.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

/// What fits on a page: lines of rows, and lines with the notes.
constexpr double kRowLinesPerFloat = 44, kLinesPerFloat = 54;

/// How a table is set.
struct Measure {
  const char* environment;
  const char* size;
  /// The text's width, and that of a letter, a little on the wide side.
  double points, letter_points;
};

constexpr Measure kInFull = {"table*", "scriptsize", 469, 4.1};
constexpr Measure kAcrossPage = {"table*", "footnotesize", 469, 4.3};
/// A column is 241 points in ACM's class, and 252 in IEEE's.
constexpr Measure kInColumn = {"table", "footnotesize", 240, 4.3};

/// LaTeX can hold only so many floats back.
constexpr std::size_t kFloatsPerFlush = 30;
/// A longer name or heading is given a paragraph column, which wraps.
constexpr std::size_t kLongestName = 18;

std::string typeset(const Cell& cell) {
  if (cell.number.empty()) return latex_text(cell.before);
  constexpr std::string_view kPlusMinus = "±";
  std::string number = cell.number;
  if (const std::size_t at = number.find(kPlusMinus); at != std::string::npos) {
    number.replace(at, kPlusMinus.size(), "+-");
  }
  return fmt::format(R"({}\num[separate-uncertainty]{{{}}}{})", latex_text(cell.before), number,
                     latex_text(cell.after));
}

/// Safe in \label and \csname. Other bytes become "+" and two hex digits, so names stay distinct.
std::string key_of(const std::string& name, std::string_view also_safe = "") {
  std::string key;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool safe = std::isalnum(byte) != 0 || contains(std::string_view("/=.,_-"), c) ||
                      contains(also_safe, c);
    key += safe ? std::string(1, c) : fmt::format("+{:02x}", byte);
  }
  return key;
}

/// Words go on lines of their own, so that a heading is no wider than its figures.
std::vector<std::string> heading_lines(const std::string& heading) {
  std::vector<std::string> lines;
  for (const std::string& word : split(heading, ' ')) {
    if (!lines.empty() && lines.back().size() + word.size() < 13) {
      lines.back() += " " + word;
    } else {
      lines.push_back(word);
    }
  }
  return lines;
}

std::string stacked(const std::string& heading) {
  std::vector<std::string> lines = heading_lines(heading);
  for (std::string& line : lines) line = latex_text(line);
  return lines.size() == 1 ? lines[0] : R"(\shortstack[r]{)" + join(lines, R"(\\ )") + "}";
}

std::string tabular(const Table& table, std::size_t first, std::size_t end,
                    const Measure& measure) {
  const std::vector<std::optional<double>> best = table.best_merits();
  const bool long_names = std::ranges::any_of(
      table.rows, [](const auto& row) { return row[0].before.size() > kLongestName; });
  std::string layout;
  std::vector<std::string> headings;
  for (const Column& column : table.columns) {
    if (column.kind == ColumnKind::prose) continue;
    const std::string name_column =
        long_names ? fmt::format("p{{{:.0f}pt}}", kLongestName * measure.letter_points) : "l";
    layout += column.kind == ColumnKind::name ? name_column : "r";
    headings.push_back(stacked(column.heading));
  }
  std::string text = fmt::format(
      "\\begin{{tabular*}}{{\\linewidth}}{{@{{\\extracolsep{{\\fill}}}}{}@{{}}}}\n"
      "\\toprule\n{} \\\\\n\\midrule\n",
      layout, join(headings, " & "));
  for (std::size_t row = first; row < end; ++row) {
    std::vector<std::string> cells;
    std::string prose;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Cell& entry = table.rows[row][column];
      // siunitx sets numbers upright whatever the font around them, and these have no exponent.
      const std::string cell = entry.merit && entry.merit == best[column]
                                   ? "\\textbf{" + latex_text(entry.text()) + "}"
                                   : typeset(entry);
      if (table.columns[column].kind == ColumnKind::prose) {
        prose += cell;
      } else {
        cells.push_back(column == 0 && long_names ? R"(\raggedright )" + cell : cell);
      }
    }
    text += join(cells, " & ") + " \\tabularnewline\n";
    if (prose.empty()) continue;
    text += fmt::format(
        "\\multicolumn{{1}}{{l}}{{\\rlap{{\\quad\\parbox[t]{{0.9\\linewidth}}{{\\itshape "
        "{}\\strut}}}}}} \\\\[1pt]\n",
        prose);
  }
  return text + "\\bottomrule\n\\end{tabular*}\n";
}

/// In letters of the usual width.
double letters_in(std::string_view text) {
  double letters = 0;
  for (const char c : text) {
    const bool is_wide = contains(std::string_view("%mw"), c) || (c >= 'A' && c <= 'Z');
    letters += is_wide ? 1.65 : contains(std::string_view(" .,:;()fijlrt"), c) ? 0.7 : 1;
  }
  return letters;
}

/// In points, with the gap before it.
double estimated_width(const Table& table, std::size_t column, const Measure& measure) {
  if (table.columns[column].kind == ColumnKind::prose) return 0;
  constexpr double kBold = 1.15, kTimesTen = 2;
  const std::optional<double> best = table.best_merits()[column];
  double letters = 0;
  for (const std::string& line : heading_lines(table.columns[column].heading))
    letters = std::max(letters, letters_in(line));
  for (const auto& row : table.rows) {
    const Cell& cell = row[column];
    if (column == 0 && cell.before.size() > kLongestName)
      return kLongestName * measure.letter_points;
    const double own = letters_in(cell.text()) + (contains(cell.number, 'e') ? kTimesTen : 0);
    letters = std::max(letters, own * (best && cell.merit == best ? kBold : 1));
  }
  return (column == 0 ? 0 : 4) + measure.letter_points * letters;
}

/// The table in as many parts as it takes to fit the page's width. Each has the first column.
std::vector<Table> fitted(const Table& table, const Measure& measure) {
  std::vector<Table> parts;
  double used = measure.points;
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    const double width = estimated_width(table, column, measure);
    if (parts.empty() || used + width > measure.points) {
      Table& part = parts.emplace_back(Table{table.id, table.caption, {table.columns[0]}});
      part.marks_best = table.marks_best;
      for (const auto& row : table.rows) part.rows.push_back({row[0]});
      used = estimated_width(table, 0, measure);
    }
    used += width;
    parts.back().columns.push_back(table.columns[column]);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      parts.back().rows[row].push_back(table.rows[row][column]);
    }
  }
  return parts.empty() ? std::vector{table} : parts;
}

/// A row takes a line in each part, and one for its prose.
std::size_t rows_per_float(const Table& table, std::size_t parts, const Measure& measure) {
  double lines = kLinesPerFloat;
  for (const std::string& note : table.notes)
    lines -= std::ceil(letters_in(note) * measure.letter_points / measure.points);
  return std::max<std::size_t>(
      1, static_cast<std::size_t>(std::clamp(lines, 0.0, kRowLinesPerFloat)) / (parts + 1));
}

std::string float_of(const Table& table, std::size_t first, std::size_t end,
                     const std::vector<Table>& parts, const std::string& label,
                     const Measure& measure) {
  std::vector<std::string> tabulars;
  tabulars.reserve(parts.size());
  for (const Table& part : parts) tabulars.push_back(tabular(part, first, end, measure));
  std::string text = fmt::format(
      "\\begin{{{}}}[tp]\n\\caption{{{}{}}}\n\\label{{{}}}\n"
      "\\smallskip\\{}\\setlength{{\\tabcolsep}}{{2pt}}\\raggedright\n{}",
      measure.environment, latex_text(table.caption), first > 0 ? " Continued." : "", label,
      measure.size, join(tabulars, "\\par\\medskip\n"));
  if (end == table.rows.size()) {
    if (!table.notes.empty()) text += "\\par\\smallskip\n";
    for (const std::string& note : table.notes) text += "\\par " + latex_text(note) + "\n";
  }
  return fmt::format("{}\\end{{{}}}%\n", text, measure.environment);
}

constexpr std::string_view kLookUp =
    R"(% \LadderValue{problem/variant/case}{figure} gives one figure. Needs siunitx.
\providecommand{\LadderSet}[3]{\expandafter\gdef\csname ladder:\detokenize{#1:#2}\endcsname{#3}}%
\providecommand{\LadderValue}[2]{%
  \ifcsname ladder:\detokenize{#1:#2}\endcsname\csname ladder:\detokenize{#1:#2}\endcsname
  \else\PackageError{ladder}{There is no figure '\detokenize{#2}' for '\detokenize{#1}'}{}\fi}%
)";

void define_figures(const Ladder& ladder, const Step& step, const std::string& key,
                    std::string& text) {
  const auto define = [&](const char* figure, const Cell& cell, const char* unit = "") {
    if (cell.empty()) return;
    text += fmt::format("\\LadderSet{{{}}}{{{}}}{{{}{}}}%\n", key, figure, typeset(cell), unit);
  };
  const Row& row = *step.row;
  const char* const microseconds = R"(\,\textmu{}s)";
  if (step.time != nullptr) define("time", time_cell(*step.time), microseconds);
  for (const char* clock : {"wall", "device", "total"}) {
    if (const Timing* timing = row.timing(clock)) define(clock, time_cell(*timing), microseconds);
  }
  // In a sentence, a ratio must be a number even where a table would say "no difference".
  const auto ratio = [](const Speedup& s) { return with_uncertainty(s.ratio, s.low, s.high, "×"); };
  // A table names the baseline that stands in. A sentence would not.
  if (step.enters_ratios() && ladder.missing_baseline.empty()) {
    define("speedup", step.over_baseline ? ratio(*step.over_baseline) : Cell::of_number("1", "×"));
  }
  if (step.over_parent) define("step", ratio(*step.over_parent));
  if (step.enters_ratios()) {
    define("rate", with_prefix(row.work / step.time->median * 1e6, row.work_unit + "/s"));
  }
  if (step.share) define("ceiling", Cell::of_number(share_cell(*step.share).number, "%"));
  if (row.launches) define("launches", Cell::of_number(std::to_string(*row.launches)));
  define("error", error_cell(row));
  define("absolute_error", error_cell(row.absolute_error));
}

/// "name", and then "name:2" and so on when it comes again, as it does for a second card.
std::string unique(const std::string& name, std::map<std::string, int>& uses,
                   std::string_view also_safe = "") {
  const int use = ++uses[name];
  return key_of(name, also_safe) + (use == 1 ? "" : fmt::format(":{}", use));
}

}  // namespace

std::string as_latex(const Document& document, const std::string& width) {
  const Measure& measure = width.empty() ? kInFull : width == "page" ? kAcrossPage : kInColumn;
  std::string text;
  std::map<std::string, int> uses;
  std::size_t floats = 0;
  for (const Table& table : document.tables) {
    const std::vector<Table> parts = fitted(table, measure);
    const std::size_t rows = rows_per_float(table, parts.size(), measure);
    for (std::size_t first = 0; first == 0 || first < table.rows.size(); first += rows) {
      const std::size_t end = std::min(first + rows, table.rows.size());
      const std::string label =
          table.label.empty() ? "tab:" + unique(table.id, uses) : unique(table.label, uses, ":");
      text += float_of(table, first, end, parts, label, measure);
      if (++floats % kFloatsPerFlush == 0) text += "\\clearpage\n";
    }
  }
  for (const std::string& paragraph : document.paragraphs) {
    text += "\\begin{sloppypar}\n" + latex_text(paragraph) + "\n\\end{sloppypar}\n";
  }
  return text;
}

std::string latex_macros(const std::vector<Ladder>& ladders) {
  std::string text(kLookUp);
  std::map<std::string, int> uses;
  for (const Ladder& ladder : ladders) {
    if (!ladder.missing_baseline.empty()) {
      text += fmt::format("% {} has no speedups: the baseline {} has no time.\n",
                          key_of(name_of(ladder)), key_of(ladder.missing_baseline));
    }
    for (const Step& step : ladder.steps)
      define_figures(ladder, step, unique(step.row->name, uses), text);
  }
  return text;
}

}  // namespace ladder
