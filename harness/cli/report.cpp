// The commands that read results files.
#include <iostream>

#include "cli/selection.hpp"
#include "report/comparison.hpp"
#include "report/formats.hpp"
#include "report/shards.hpp"
#include "results/results_file.hpp"

namespace ladder {
namespace {

std::vector<Source> read_sources(const std::vector<std::string>& files) {
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const std::string& file : files) sources.push_back({file, read_results(file)});
  return sources;
}

}  // namespace

int report_command(const Options& options) {
  Globs problems(options.problems, "problem");
  Globs cases(options.cases, "case");
  Globs variants(options.variants, "variant");
  Globs points(options.points, "point");
  Globs left_out(options.left_out, "variant");
  const auto shows = [&](const std::string& variant) {
    const bool is_selected = variants.matches(variant);
    return (options.left_out.empty() || !left_out.matches(variant)) && is_selected;
  };
  const auto elsewhere = [&](const auto& item) {
    return !problems.matches(item.problem) || !cases.matches(item.case_name);
  };
  std::vector<Source> sources = read_sources(options.files);
  ReportOptions report = options.report;
  report.gaps = gather_shards(sources);
  for (const std::string& gap : report.gaps) std::cerr << gap << '\n';
  for (Source& source : sources) {
    std::erase_if(source.results.rows, [&](const Row& row) {
      const std::string suffix = sweep_suffix(row.sweep);
      return elsewhere(row) || !points.matches(suffix.empty() ? "none" : suffix.substr(1));
    });
    std::erase_if(source.results.counters, [&](const Counters& counters) {
      const std::string suffix = sweep_suffix(counters.sweep);
      return elsewhere(counters) || !points.matches(suffix.empty() ? "none" : suffix.substr(1)) ||
             !shows(counters.variant);
    });
    std::erase_if(source.results.searches, [&](const SearchRecord& search) {
      const std::string suffix = sweep_suffix(search.sweep);
      return elsewhere(search) || !points.matches(suffix.empty() ? "none" : suffix.substr(1)) ||
             !shows(search.variant);
    });
    for (const Row& row : source.results.rows) shows(row.variant);
  }
  for (const Globs* globs : {&problems, &cases, &points, &variants, &left_out})
    globs->require_all_used();

  report.ladders.shows = shows;
  report.style.names = parse_pairs(options.names, "--name");
  std::cout << make_report(sources, report);
  return kExitFine;
}

int compare_command(const Options& options) {
  const std::vector<Source> runs = read_sources(options.files);
  const RunComparison comparison =
      compare_runs(runs[0], runs[1], options.report.ladders.clock, options.any_conditions);
  const Document document{{comparison.table}};
  std::cout << (options.report.format == "md" ? as_markdown(document) : as_text(document));
  return comparison.regressed ? kExitFailed : kExitFine;
}

}  // namespace ladder
