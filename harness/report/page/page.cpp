#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "report/page/html.hpp"
#include "report/styling.hpp"

namespace ladder {
namespace {

std::string folded(const std::string& title, const std::string& html) {
  return html.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>\n{}</details>\n", title, html);
}

std::string html_tables(const std::vector<Table>& tables) {
  std::string html;
  for (const Table& table : tables) html += html_table(table);
  return html;
}

std::string section_of(const Family& family, std::size_t number) {
  std::vector<Ladder> ladders;
  std::vector<Table> by_case;
  for (const Ladder* ladder : family.ladders) {
    by_case.push_back(ladder_table(ladders.emplace_back(*ladder)));
    if (const auto table = sustained_table(*ladder)) by_case.push_back(*table);
  }
  const std::vector<Table> rates = rate_tables(ladders, {});
  std::vector<Table> for_paper = rates;
  for_paper.insert(for_paper.end(), by_case.begin(), by_case.end());
  apply_style({.width = "page"}, {}, for_paper);
  const std::string latex = R"(<button type="button">Copy</button><pre class="latex">)" +
                            html_text(as_latex({for_paper}, "page")) + "</pre>";
  return fmt::format("<section id=\"s{}\"><h2>{} <small>on {}</small></h2>\n{}{}{}{}{}</section>\n",
                     number, html_text(family.name), html_text(family.ladders.front()->machine),
                     html_tree(family), html_rate_figure(family),
                     folded("Rates", html_tables(rates)),
                     folded("Each case in full", html_tables(by_case)), folded("LaTeX", latex));
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string html;
  for (const char c : text) {
    if (contains(std::string_view("<>&\"'"), c)) {
      html += fmt::format("&#{};", static_cast<int>(c));
    } else if (static_cast<unsigned char>(c) >= ' ' || c == '\n' || c == '\t') {
      html += c;
    }
  }
  return html;
}

std::string html_table(const Table& table) {
  const auto style = [&](std::size_t column) {
    return table.columns[column].kind == ColumnKind::figure ? "" : R"( class="words")";
  };
  std::string html =
      table.caption.empty() ? "" : "<p class=\"caption\">" + html_text(table.caption) + "</p>";
  html += R"(<div class="scroll"><table><thead><tr>)";
  for (std::size_t column = 0; column < table.columns.size(); ++column)
    html += fmt::format(R"(<th tabindex="0"{}>{}</th>)", style(column),
                        html_text(table.columns[column].heading));
  html += "</tr></thead><tbody>";
  const std::vector<std::optional<double>> best = table.best_merits();
  for (const std::vector<Cell>& row : table.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const Cell& cell = row[column];
      const std::string text = html_text(cell.text()),
                        key = cell.merit
                                  ? fmt::format(R"( data-key="{:.6g}")", std::abs(*cell.merit))
                                  : "";
      html += fmt::format("<td{}{}>{}</td>", style(column), key,
                          cell.merit && cell.merit == best[column] ? "<b>" + text + "</b>" : text);
    }
    html += "</tr>";
  }
  html += "</tbody></table></div>\n";
  for (const std::string& note : table.notes)
    html += "<p class=\"remark\">" + html_text(note) + "</p>\n";
  return html;
}

std::string as_html(const std::vector<Ladder>& ladders, const Document& ending,
                    const std::string& title) {
  const std::vector<Family> families = families_of(ladders);
  std::string links, sections;
  std::vector<std::string> problems;
  for (std::size_t i = 0; i < families.size(); ++i) {
    links += fmt::format(R"(<a href="#s{}">{}</a> )", i, html_text(families[i].name));
    sections += section_of(families[i], i);
    if (const std::string& problem = families[i].ladders.front()->facts().problem;
        !contains(problems, problem))
      problems.push_back(problem);
  }
  std::string method;
  for (const std::string& paragraph : ending.paragraphs)
    method += "<p>" + html_text(paragraph) + "</p>\n";
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1><nav>{2}</nav>
{3}{4}{5}<script>{6}</script><script>{7}</script></body></html>
)",
      html_text(title.empty() ? "A study of " + join(problems) : title), kPageStyle, links,
      sections, folded("All counters", html_tables(ending.tables)),
      method.empty() ? "" : "<h2>Method</h2>\n" + method, kHighlighter, kPageScript);
}

}  // namespace ladder
