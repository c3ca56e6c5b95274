// Text for a terminal, and Markdown.
#include <algorithm>
#include <cctype>
#include <utility>

#include "core/text.hpp"
#include "report/formats.hpp"

namespace ladder {
namespace {

using Grid = std::vector<std::vector<std::string>>;
using Escape = std::string (*)(std::string);

/// A line break would end a row, and an escape code would command the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string markdown_escaped(std::string raw) {
  const std::string text = printable(std::move(raw));
  const auto in_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool harmless = text[i] == '_' && in_word(i - 1) && in_word(i + 1);
    if (!harmless && contains(std::string_view("\\`*_[]<>|#&~$"), text[i])) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
}

/// The headings, a rule and the rows, with each column padded to one width.
Grid aligned(const Table& table, Escape escape, const std::string& bold = "") {
  const std::vector<std::optional<double>> best = table.best_merits();
  Grid grid(table.rows.size() + 2);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    grid[0].push_back(escape(table.columns[column].heading));
    grid[1].emplace_back("---");
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Cell& cell = table.rows[row][column];
      const std::string mark = cell.merit && cell.merit == best[column] ? bold : "";
      grid[row + 2].push_back(join({mark, mark}, escape(cell.text())));
    }
    std::size_t width = 0;
    for (const auto& line : grid) width = std::max(width, width_of(line.back()));
    grid[1].back().assign(width, '-');
    const bool right = table.columns[column].kind == ColumnKind::figure;
    for (auto& line : grid) {
      line.back().insert(right ? 0 : line.back().size(), width - width_of(line.back()), ' ');
    }
  }
  return grid;
}

std::string wrapped(const std::string& paragraph) {
  constexpr std::size_t kWidth = 100;
  std::string text;
  std::size_t used = 0;
  for (const std::string& word : split(printable(paragraph), ' ')) {
    if (used > 0 && used + 1 + width_of(word) > kWidth) used = 0;
    if (!text.empty()) text += used == 0 ? '\n' : ' ';
    text += word;
    used += width_of(word) + 1;
  }
  return text + "\n";
}

}  // namespace

std::string as_text(const Document& document) {
  std::vector<std::string> blocks;
  for (const Table& table : document.tables) {
    std::string& block = blocks.emplace_back(printable(table.caption) + "\n\n");
    for (const auto& cells : aligned(table, printable)) {
      const std::string line = join(cells, "  ");
      block.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    for (const std::string& note : table.notes) {
      // The further lines of a note are a traceback's.
      const char* lead = "* ";
      for (const std::string& line : split(note, '\n'))
        block += std::exchange(lead, "    ") + printable(line) + "\n";
    }
  }
  for (const std::string& paragraph : document.paragraphs) blocks.push_back(wrapped(paragraph));
  return join(blocks, "\n");
}

std::string as_markdown(const Document& document) {
  std::vector<std::string> blocks;
  for (const Table& table : document.tables) {
    Grid grid = aligned(table, markdown_escaped, "**");
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (table.columns[column].kind == ColumnKind::figure) grid[1][column].back() = ':';
    }
    std::string& block = blocks.emplace_back("**" + markdown_escaped(table.caption) + "**\n\n");
    for (const auto& cells : grid) block += "| " + join(cells, " | ") + " |\n";
    if (!table.notes.empty()) block += "\n";
    for (const std::string& note : table.notes) block += "- " + markdown_escaped(note) + "\n";
  }
  for (const std::string& paragraph : document.paragraphs) {
    blocks.push_back(markdown_escaped(paragraph) + "\n");
  }
  return join(blocks, "\n");
}

}  // namespace ladder
