// `ladder survey`: `best` beside its rivals, on shapes that nobody tuned to.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/case_runner.hpp"
#include "cli/run_file.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "core/trial_shapes.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "report/methods.hpp"
#include "tune/space.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

constexpr int kUsualShapes = 12;
/// Of one variant. They are all prepared on every shape.
constexpr Space::Index kMostSettings = 64;

/// `best`, and the variants that were named or else its contenders and peers. A peer, or a variant
/// with `tunings`, comes at each of its settings.
std::vector<Entry> entries_for(const Selection& selection, bool named_by_user) {
  std::vector<Entry> entries;
  for (const Entry& entry : selection.entries) {
    const VariantInfo& info = find_variant(*selection.problem, entry.variant).info;
    if (!named_by_user && !info.contender && info.kind != Kind::peer && info.name != kBest)
      continue;
    const Space space(info, entry.knobs);
    if (!space.has_axes() || (info.kind != Kind::peer && info.tunings.empty())) {
      entries.push_back(entry);
      continue;
    }
    if (space.grid().size() > kMostSettings) {
      throw InputError(fmt::format(
          "'{}' has {} settings, and a survey tries {} at most; hold some knobs with --set",
          info.name, space.grid().size(), kMostSettings));
    }
    for (Space::Index index = 0; index < space.grid().size(); ++index) {
      const Parameters knobs = space.knobs_at(index);
      entries.push_back({entry.variant, entry.knobs, knobs});
      entries.back().knobs.merge(to_settings(knobs));
    }
  }
  return entries;
}

std::vector<Point> points_for(const Selection& selection, const Options& options) {
  const Request& chosen = selection.points.front().request;
  std::vector<Point> points;
  std::set<Settings> seen;
  for (const Parameters& drawn :
       survey_shapes(*selection.problem, options.seed, options.shapes.value_or(kUsualShapes))) {
    Point point{{.problem = chosen.problem,
                 .settings = chosen.settings,
                 .seed = options.seed,
                 .tentative = !selection.problem->survey_shape}};
    point.swept_parameters = selection.points.front().swept_parameters;
    for (const auto& [name, value] : drawn) {
      const bool taken = point.request.settings.emplace(name, to_string(value)).second;
      // Real numbers would make long names, and the rows' parameters have them.
      const bool real =
          std::holds_alternative<double>(value) || std::holds_alternative<Reals>(value);
      if (taken && !real) point.swept_parameters.set(name, value);
    }
    if (seen.insert(to_settings(point.swept_parameters)).second) points.push_back(point);
  }
  return points;
}

std::vector<Selection> select_survey(Options options) {
  const bool named_variants = !options.variants.empty();
  if (named_variants) options.variants.push_back(kBest);
  std::vector<Selection> selections = select(options);
  for (Selection& selection : selections) {
    find_variant(*selection.problem, kBest);
    selection.entries = entries_for(selection, named_variants);
    selection.points = points_for(selection, options);
  }
  return selections;
}

bool ours_broke(const Row& row) { return row.broken() && row.role != "peer"; }

/// Of a variant's tunings, keeps the one that was timed, else one that broke, else the first. A
/// peer is expected to fail at some, but every fault of ours stays.
void keep_one_tuning(std::vector<Row>& rows) {
  std::map<std::string, Row> kept;
  for (const Row& row : rows) {
    Row& chosen = kept.try_emplace(row.variant, row).first->second;
    if (row.status == Status::ok || (row.broken() && chosen.status == Status::skipped))
      chosen = row;
  }
  std::erase_if(rows, [&](const Row& row) {
    return row.name != kept.at(row.variant).name && !ours_broke(row);
  });
}

}  // namespace

int survey_command(const Options& options) {
  const std::vector<Selection> selections = select_survey(options);
  if (!options.out.empty()) require_safe_output(options.out, {});
  RunFile file(options.out);

  std::vector<Source> run = {{options.out, {describe_machine()}}};
  Results& results = run.front().results;
  results.context.seed = options.seed;
  results.context.cache = options.cache;
  for (const Selection& selection : selections) {
    if (results.context.gpu || find_variant(*selection.problem, kBest).info.place == Place::cpu)
      continue;
    throw InputError("the best variant of " + selection.problem->name +
                     " needs a GPU, and there is none");
  }

  CaseRunner runner(options, selections);
  for (const Selection& selection : selections) {
    for (const Point& point : selection.points) {
      std::vector<Row> rows = runner.run(Task::survey, selection, point);
      keep_one_tuning(rows);
      results.rows.insert(results.rows.end(), rows.begin(), rows.end());
      file.update(results);
    }
  }
  file.finish(results);
  const std::vector<Ladder> ladders = make_ladders(run, {});
  std::cout << as_text({survey_tables(ladders), describe_methods(run, ladders)});
  return std::ranges::any_of(results.rows, ours_broke) ? kExitFailed : kExitFine;
}

}  // namespace ladder
