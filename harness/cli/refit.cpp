// `ladder refit`: the costs that `best` chooses by, fitted to this card.
#include <fmt/format.h>

#include <iostream>

#include "cli/progress.hpp"
#include "cli/run_file.hpp"
#include "cli/selection.hpp"
#include "core/registry.hpp"
#include "core/trial_shapes.hpp"
#include "core/user_folders.hpp"
#include "io/whole_file.hpp"
#include "report/formats.hpp"
#include "tune/races.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

constexpr int kUsualRefitShapes = 300;

const Variant* chooser_of(const Problem& problem) {
  if (built_in_costs(problem.name).empty()) return nullptr;
  for (const Variant* variant : variants_of(problem)) {
    if (variant->estimates) return variant;
  }
  return nullptr;
}

Job races_job(const Selection& selection, const Options& options) {
  const Problem& problem = *selection.problem;
  Job job{.task = Task::probe,
          .entries = {{chooser_of(problem)->info.name}},
          .budget_seconds = options.budget_seconds};
  for (const Point& point : selection.points) job.requests.push_back(point.request);
  // Not the shapes of a survey with this seed, which would then flatter the fit.
  for (const Parameters& shape :
       survey_shapes(problem, scramble(options.seed), options.shapes.value_or(kUsualRefitShapes))) {
    Request request{.problem = problem.name,
                    .settings = selection.points.front().request.settings,
                    .seed = options.seed,
                    .tentative = true};
    request.settings.merge(to_settings(shape));
    job.requests.push_back(request);
  }
  return job;
}

Results measure_races(const std::vector<Selection>& selections, const Options& options) {
  if (!options.out.empty()) require_safe_output(options.out, {});
  RunFile file(options.out);
  Results results{describe_machine()};
  results.context.seed = options.seed;
  results.context.cache = options.cache;
  Progress progress;
  for (const Selection& selection : selections) {
    const Problem& problem = *selection.problem;
    if (!results.context.gpu && chooser_of(problem)->info.place != Place::cpu)
      throw InputError("refitting " + problem.name + " needs a GPU, and this machine has none");
    const Job job = races_job(selection, options);
    require_right_methods(job, card_of(results.context));
    const auto searches = time_methods(job, card_of(results.context), [&](std::size_t request) {
      progress.show(static_cast<double>(request) / static_cast<double>(job.requests.size()),
                    problem.name);
    });
    results.searches.insert(results.searches.end(), searches.begin(), searches.end());
    file.update(results);
  }
  file.finish(results);
  return results;
}

std::vector<Results> read_races(const std::vector<std::string>& files) {
  std::vector<Results> all;
  for (const std::string& file : files) {
    const Results& results = all.emplace_back(read_results(file));
    if (results.context.tuning || results.context.cache != "cold")
      throw InputError(file + " is no refit, run or survey with a cold cache");
    if (all.front().context.gpu && all.front().context.multiprocessors == 0)
      throw InputError(file + " does not record the card's size; name a newer file first");
    if (results.context.gpu != all.front().context.gpu)
      throw InputError(file + " is of another card than " + files.front());
  }
  return all;
}

std::string first_refusal(const Results& results) {
  for (const SearchRecord& search : results.searches) {
    for (const Attempt& attempt : search.attempts) {
      if (!attempt.reason.empty()) return ": " + attempt.reason;
    }
  }
  return "";
}

Cell percent_change(double before, double after) {
  return fmt::format("{:.1f}% to {:.1f}%", 100 * before, 100 * after);
}

}  // namespace

int refit_command(const Options& options) {
  std::vector<Selection> selections = select(options);
  std::erase_if(selections, [](const Selection& selection) {
    return chooser_of(*selection.problem) == nullptr;
  });
  if (selections.empty())
    throw InputError("there is nothing to refit: no variant here chooses by fitted costs");
  if (config_folder("costs").empty())
    throw InputError("the costs have nowhere to go: set HOME or XDG_CONFIG_HOME");
  const std::vector<Results> runs = options.earlier.empty()
                                        ? std::vector{measure_races(selections, options)}
                                        : read_races(options.earlier);
  const Context& machine = runs.front().context;
  const Card card = card_of(machine);

  Table table{
      .caption =
          "From the built-in costs to the fitted ones, on the shapes that they were fitted to",
      .columns = {{"problem", ColumnKind::name},
                  {"shapes"},
                  {"median error"},
                  {"mean lag"},
                  {"worst lag"}}};
  for (const Selection& selection : selections) {
    const Problem& problem = *selection.problem;
    std::vector<Race> races;
    for (const Results& run : runs)
      std::ranges::move(races_of(problem, *chooser_of(problem), run, card),
                        std::back_inserter(races));
    if (races.empty()) continue;
    const NamedCosts start = built_in_costs(problem.name), fitted = fit_costs(start, races, card);
    const std::filesystem::path folder =
        costs_folder(chooser_of(problem)->info.place == Place::cpu ? "" : card.name);
    make_folder(folder);
    write_whole_text(
        folder / (problem.name + ".txt"),
        "# Fitted by `ladder refit` on " + machine_of(machine) + ".\n" + to_text(fitted));
    const FitQuality before = quality_of(start, races, card),
                     after = quality_of(fitted, races, card);
    table.rows.push_back({problem.name, std::to_string(races.size()),
                          percent_change(before.error, after.error),
                          percent_change(before.mean_lag, after.mean_lag),
                          percent_change(before.worst_lag, after.worst_lag)});
  }
  if (table.rows.empty())
    throw InputError("no method of these problems has a time to fit to" +
                     first_refusal(runs.front()));
  std::cout << as_text({{table},
                        {"The costs are in " + config_folder("costs").string() +
                         ". Delete it to go back to the built-in ones."}});
  return kExitFine;
}

}  // namespace ladder
