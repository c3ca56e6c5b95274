// The commands that read results files.
#include <iostream>

#include "cli/selection.hpp"
#include "report/comparison.hpp"
#include "report/formats.hpp"
#include "results/results_file.hpp"

namespace ladder {
namespace {

std::vector<Source> read_selected(const Options& options) {
  Globs problems(options.problems, "problem");
  Globs cases(options.cases, "case");
  Globs variants(options.variants, "variant");
  const auto unselected = [&](const auto& item) {
    return !problems.matches(item.problem) || !cases.matches(item.case_name) ||
           !variants.matches(item.variant);
  };
  std::vector<Source> sources;
  for (const std::string& file : options.files) {
    Results& results = sources.emplace_back(Source{file, read_results(file)}).results;
    std::erase_if(results.rows, unselected);
    std::erase_if(results.counters, unselected);
  }
  for (const Globs* globs : {&problems, &cases, &variants}) globs->require_all_used();
  return sources;
}

}  // namespace

int report_command(const Options& options) {
  std::cout << make_report(read_selected(options), options.report);
  return kExitFine;
}

int compare_command(const Options& options) {
  const std::vector<Source> runs = read_selected(options);
  const RunComparison comparison = compare_runs(runs[0], runs[1], options.report.ladders.clock);
  const Document document{{comparison.table}};
  std::cout << (options.report.format == "md" ? as_markdown(document) : as_text(document));
  return comparison.regressed ? kExitFailed : kExitFine;
}

}  // namespace ladder
