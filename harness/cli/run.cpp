#include <algorithm>
#include <iostream>

#include "cli/case_runner.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "report/methods.hpp"
#include "results/results_file.hpp"
#include "worker/supervisor.hpp"

namespace ladder {

int run_command(const Options& options) {
  std::vector<Selection> selections = select(options);
  if (!options.out.empty())
    require_safe_output(options.out, selections.front().points.front().request);

  std::vector<Source> run = {{options.out, {describe_machine()}}};
  Results& results = run.front().results;
  results.context.seed = options.seed;
  results.context.cache = options.cache;
  if (!results.context.gpu && options.cases.empty()) {
    Options smallest = options;
    smallest.quick = true;
    selections = select(smallest);
  }

  CaseRunner runner(options, selections);
  for (const Selection& selection : selections) {
    for (const Point& point : selection.points) {
      const std::vector<Row> rows = runner.run(Task::time, selection, point);
      const std::vector<Source> latest = {{options.out, {results.context, rows}}};
      results.rows.insert(results.rows.end(), rows.begin(), rows.end());
      if (!options.out.empty()) write_results(options.out, results);
      for (const Ladder& ladder : make_ladders(latest, {})) {
        std::cout << as_text({{ladder_table(ladder)}}) << std::endl;
      }
    }
  }
  std::cout << as_text({.paragraphs = describe_methods(run, make_ladders(run, {}))});
  return std::ranges::any_of(results.rows, &Row::broken) ? kExitFailed : kExitFine;
}

}  // namespace ladder
