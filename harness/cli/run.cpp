#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/benchmark_options.hpp"
#include "cli/case_runner.hpp"
#include "cli/run_file.hpp"
#include "cli/sharding.hpp"
#include "core/registry.hpp"
#include "core/variant_code.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "report/methods.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

/// What a run is to do.
struct Plan {
  std::vector<Selection> selections;
  std::optional<Shard> shard;

  bool times(const Point& point) const { return !shard || belongs_to(*shard, point); }
};

Plan plan_run(const Options& options) {
  std::vector<Selection> selections = select(options);
  apply_benchmark_filter(options.filter, selections);
  if (!options.out.empty())
    require_safe_output(options.out, selections.front().points.front().request);
  if (!options.shard) return {std::move(selections)};
  const Shard shard = plan_shard(*options.shard, selections, options.budget_seconds);
  return {needed_by(shard, std::move(selections)), shard};
}

void print_plan(const Plan& plan, bool by_row) {
  for (const Selection& selection : plan.selections) {
    for (const Point& point : selection.points) {
      if (!plan.times(point)) continue;
      if (!by_row) {
        std::cout << point.request.problem << '/' << point.request.case_name
                  << sweep_suffix(point.swept_parameters) << '\n';
        continue;
      }
      for (const Entry& entry : selection.entries_at(point))
        std::cout << row_name(point, entry) << '\n';
    }
  }
}

std::vector<SourceFile> sources_of(const Plan& plan) {
  std::vector<SourceFile> files;
  std::set<std::string_view> paths;
  for (const Selection& selection : plan.selections) {
    for (const Entry& entry : selection.entries) {
      for (const SourceText* file :
           code_of(find_variant(*selection.problem, entry.variant)).files) {
        if (paths.insert(file->path).second)
          files.push_back({std::string(file->path), std::string(file->text)});
      }
    }
  }
  return files;
}

bool ends_its_case(const Selection& selection, const Point& point) {
  return &point == &selection.points.back() || case_of(*std::next(&point)) != case_of(point);
}

}  // namespace

int run_command(const Options& options) {
  Plan plan = plan_run(options);
  if (options.dry_run || options.list_tests) {
    print_plan(plan, options.list_tests);
    return kExitFine;
  }
  RunFile file(options.out);

  std::vector<Source> run = {{options.out, {describe_machine()}}};
  Results& results = run.front().results;
  if (!results.context.gpu && options.cases.empty() && options.filter.empty()) {
    Options smallest = options;
    smallest.quick = true;
    plan = plan_run(smallest);
  }
  results.context.seed = options.seed;
  results.context.cache = options.cache;
  results.context.repetitions = options.repetitions;
  std::optional<Shard>& shard = results.context.shard = plan.shard;

  if (shard && plan.selections.empty()) {
    std::cerr << fmt::format("Shard {} of {} is empty: there are fewer cases than shards.\n",
                             shard->index, shard->count);
  }
  std::optional<Ceilings>& ceilings = results.context.ceilings;
  CaseRunner runner(options, plan.selections, ceilings ? &*ceilings : nullptr);
  for (const Selection& selection : plan.selections) {
    for (const Point& point : selection.points) {
      if (!plan.times(point)) {
        runner.pace(selection, point);
        continue;
      }
      const std::vector<Row> rows = runner.run(Task::time, selection, point);
      const std::vector<Source> latest = {{options.out, {results.context, rows}}};
      results.rows.insert(results.rows.end(), rows.begin(), rows.end());
      if (shard && ends_its_case(selection, point)) std::erase(shard->unfinished, case_of(point));
      file.update(results);
      for (const Ladder& ladder : make_ladders(latest, {})) {
        std::cout << as_text({{ladder_table(ladder)}}) << std::endl;
        if (const auto table = sustained_table(ladder))
          std::cout << as_text({{*table}}) << std::endl;
      }
    }
  }
  if (options.keeps_sources) results.sources = sources_of(plan);
  file.finish(results);
  const std::vector<Ladder> ladders = make_ladders(run, {});
  Document ending{.paragraphs = describe_methods(run, ladders)};
  const auto is_another_case = [&](const Row& row) {
    return row.case_name != results.rows.front().case_name;
  };
  if (!options.inputs.empty() && std::ranges::any_of(results.rows, is_another_case)) {
    ending.tables = mean_tables(ladders);
  }
  std::cout << as_text(ending);
  return std::ranges::any_of(results.rows, &Row::broken) ? kExitFailed : kExitFine;
}

}  // namespace ladder
