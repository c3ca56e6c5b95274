#include "report/report.hpp"

#include <algorithm>
#include <iterator>

#include "ladder/errors.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "report/methods.hpp"

namespace ladder {
namespace {

std::vector<Table> lay_out(const std::vector<Source>& sources, const std::vector<Ladder>& ladders,
                           const ReportOptions& options) {
  const std::string& layout = options.layout;
  if (layout == "rates") return rate_tables(ladders, options.rates);
  if (layout == "cases") return matrix_tables(ladders, Across::cases);
  if (layout == "sweeps") return matrix_tables(ladders, Across::sweeps);
  if (layout == "cards") return matrix_tables(ladders, Across::cards);
  if (layout == "means") return mean_tables(ladders);
  if (layout == "survey") return survey_tables(ladders);
  if (layout == "headline") return {headline_table(ladders)};
  if (layout == "tuning") {
    if (std::ranges::none_of(sources, [](const Source& source) {
          return source.results.context.tuning.has_value();
        }))
      throw InputError("--layout tuning needs a file that `tune` wrote");
    return tuning_tables(sources);
  }
  if (layout == "worst") return worst_shape_tables(ladders);
  std::vector<Table> tables;
  for (const Ladder& ladder : ladders) {
    if (layout == "ladder") tables.push_back(ladder_table(ladder));
    if (layout != "ladder" && layout != "sustained") continue;
    if (auto table = sustained_table(ladder)) tables.push_back(*std::move(table));
  }
  if (layout == "sustained" && tables.empty())
    throw InputError("--layout sustained needs a GPU row that was timed with --sustained");
  if (layout == "ladder" || layout == "counters") {
    for (Table& table : counter_tables(sources, ladders)) tables.push_back(std::move(table));
  }
  return tables;
}

std::string latex_comments(const std::vector<std::string>& lines) {
  std::string text;
  for (std::string line : lines) {
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    text += "% " + line + "\n";
  }
  return text;
}

void require_all_apply(const ReportOptions& options) {
  const Style& style = options.style;
  const std::string& format = options.format;
  const bool has_tables = format == "text" || format == "md" || format == "latex";
  if (!has_tables &&
      !(style.columns.empty() && style.names.empty() && style.label.empty() && style.width.empty()))
    throw InputError(
        "--columns, --name, --label and --width are for the formats text, md and latex");
  if (!has_tables && format != "html" && !style.caption.empty())
    throw InputError("--format " + format + " has no caption");
  if (format == "html" && options.layout != "ladder")
    throw InputError("--format html has a layout of its own");
  if ((!has_tables || options.layout != "rates") &&
      (!options.rates.peer.empty() || options.rates.rate != RateOptions().rate))
    throw InputError("--peer and --rate are for the tables of --layout rates");
}

}  // namespace

std::string make_report(const std::vector<Source>& sources, const ReportOptions& options) {
  const std::vector<Ladder> ladders = make_ladders(sources, options.ladders);
  require_all_apply(options);
  if (options.layout == "macros") {
    if (options.format != "latex") throw InputError("--layout macros needs --format latex");
    return latex_comments(options.gaps) + latex_macros(ladders);
  }
  if (options.format == "header") return as_header(sources);
  if (options.format == "csv") return as_csv(ladders);

  const bool is_page = options.format == "html";
  Document document{is_page ? counter_tables(sources, ladders)
                            : lay_out(sources, ladders, options)};
  std::set<std::string> variants;
  for (const Ladder& ladder : ladders) {
    for (const Step& step : ladder.steps) variants.insert(step.row->variant);
    if (const auto& baseline = ladder.baseline) variants.insert(baseline->row->variant);
  }
  if (!is_page) apply_style(options.style, variants, document.tables);
  if (options.methods) document.paragraphs = describe_methods(sources, ladders);
  std::ranges::copy(options.gaps, std::back_inserter(document.paragraphs));
  if (is_page) return as_html(ladders, document, options.style.caption);
  if (options.format == "text") return as_text(document);
  if (options.format == "md") return as_markdown(document);
  return (options.layout == "ladder" ? latex_macros(ladders) : "") +
         as_latex(document, options.style.width);
}

}  // namespace ladder
