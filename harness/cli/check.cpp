// `ladder check` on variants: over many shapes, and under compute-sanitizer.
#include <fmt/format.h>

#include <iostream>

#include "cli/case_runner.hpp"
#include "cli/outside_programs.hpp"
#include "core/default_inputs.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/formats.hpp"
#include "worker/process.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

/// A sanitizer slows a launch down by up to this much.
constexpr double kSanitizerSlowdown = 100;

/// What the rows of one variant come to.
struct Tally {
  int passed = 0;
  int skipped = 0;
  std::optional<Row> worst = {};
  std::vector<std::string> faults = {};
  std::string skip_reason = {};
};

using Tallies = std::map<std::string, Tally>;

std::string describe(const Request& request) {
  std::vector<std::string> words;
  if (request.case_name != kCustomCase || !request.files.empty())
    words.push_back(request.case_name);
  for (const auto& [key, value] : request.settings)
    words.push_back(fmt::format("{}={}", key, value));
  return join(words, " ");
}

void count(const std::vector<Row>& rows, const Request& request, Tallies& tallies) {
  for (const Row& row : rows) {
    Tally& tally = tallies[row.variant];
    if (row.broken()) {
      tally.faults.push_back(
          fmt::format("{} on {}: {}", to_string(row.status), describe(request), row.reason));
    } else if (row.status == Status::skipped) {
      ++tally.skipped;
      tally.skip_reason = row.reason;
    } else {
      ++tally.passed;
      const auto error = [](const Row& of) { return of.error.value_or(INFINITY); };
      if (!tally.worst || error(row) > error(*tally.worst)) tally.worst = row;
    }
  }
}

/// The smallest cases, then the awkward and random shapes, each with the user's settings on top.
std::vector<Request> many_shapes(const Selection& selection, std::uint64_t seed) {
  std::vector<Request> requests;
  requests.reserve(selection.points.size());
  for (const Point& point : selection.points) requests.push_back(point.request);
  const Settings chosen = requests.front().settings;
  const bool tentative = !chosen.empty() || !selection.problem->random_shape;
  std::set<Settings> seen;
  for (const Parameters& shape : check_shapes(*selection.problem, seed)) {
    Request request{.problem = selection.problem->name,
                    .settings = chosen,
                    .seed = seed,
                    .tentative = tentative};
    request.settings.merge(to_settings(shape));
    if (seen.insert(request.settings).second) requests.push_back(request);
  }
  return requests;
}

Outcome run_shapes(const Job& job, const std::vector<std::string>& wrapper,
                   const std::string& subject) {
  Progress progress;
  return supervise(job, {wrapper, [&](std::size_t request, const std::string&) {
                           const auto total = static_cast<double>(job.requests.size());
                           progress.show(static_cast<double>(request) / total, subject,
                                         describe(job.requests[request]));
                         }});
}

/// Runs all the variants at once, and singles them out only if the sanitizer complains.
void sanitize(const std::string& sanitizer, const std::string& tool, Job job, Tallies& tallies) {
  const std::vector<std::string> wrapper = {
      sanitizer, "--tool",        tool, "--error-exitcode", "1", "--report-api-errors",
      "no",      "--print-limit", "3",  "--show-backtrace", "no"};
  const std::vector<Entry> entries = job.entries;
  const std::string subject = job.requests.front().problem + " under " + tool;
  const Outcome outcome = run_shapes(job, wrapper, subject);
  if (outcome.wrapper_ending.empty()) return;
  if (entries.size() == 1) {
    tallies[entries.front().variant].faults.push_back("failed under " + tool);
    std::cerr << entries.front().variant << " under " << tool << ":\n" << outcome.wrapper_output;
    return;
  }
  for (const Entry& entry : entries) {
    job.entries = {entry};
    sanitize(sanitizer, tool, job, tallies);
  }
}

void sanitize_passed(const std::string& sanitizer, const Problem& problem, Job job,
                     Tallies& tallies) {
  std::erase_if(job.entries, [&](const Entry& entry) {
    const Tally& tally = tallies[entry.variant];
    return find_variant(problem, entry.variant).info.place == Place::cpu || tally.passed == 0 ||
           !tally.faults.empty();
  });
  if (job.entries.empty()) {
    std::cerr << problem.name << ": no GPU variant passed, so none was sanitized\n";
    return;
  }
  job.task = Task::sanitize;
  job.budget_seconds *= kSanitizerSlowdown;
  for (const char* tool : {"memcheck", "racecheck"}) sanitize(sanitizer, tool, job, tallies);
}

Table summary(const Selection& selection, const Tallies& tallies) {
  Table table{.caption = selection.problem->name,
              .columns = {{"variant", ColumnKind::name},
                          {"shapes passed"},
                          {"largest error"},
                          {"verdict", ColumnKind::prose}}};
  for (const Entry& entry : selection.entries) {
    const Tally& tally = tallies.at(entry.variant);
    std::string verdict =
        tally.worst && tally.worst->role == "demonstration" ? "demonstration" : "ok";
    if (!tally.faults.empty()) {
      verdict = tally.faults.front();
      if (tally.faults.size() > 1) verdict += fmt::format("; and {} more", tally.faults.size() - 1);
    } else if (tally.passed == 0) {
      verdict = "skipped: " + tally.skip_reason;
    } else if (tally.skipped > 0) {
      verdict += fmt::format("; skipped {}: {}", tally.skipped, tally.skip_reason);
    }
    table.rows.push_back({entry.variant, std::to_string(tally.passed),
                          tally.worst ? error_cell(*tally.worst) : Cell(), verdict});
  }
  return table;
}

}  // namespace

int check_command(const Options& options) {
  if (!options.outputs.empty()) return check_outside_output(options);
  const bool chose_cases = !options.cases.empty() || !options.inputs.empty();
  Options selectors = options;
  selectors.quick = !chose_cases;
  const std::vector<Selection> selections = select(selectors);
  const std::optional<std::string> sanitizer = find_program("compute-sanitizer");
  if (options.sanitize && !sanitizer) {
    throw InputError("compute-sanitizer is not on the PATH. It comes with the CUDA Toolkit");
  }

  bool faulty = false;
  CaseRunner runner(options, selections);
  for (const Selection& selection : selections) {
    Tallies tallies;
    Job job{.entries = selection.entries, .budget_seconds = options.budget_seconds};
    if (chose_cases) {
      for (const Point& point : selection.points) {
        job.requests.push_back(point.request);
        count(runner.run(Task::check, selection, point), point.request, tallies);
      }
    } else {
      job.requests = many_shapes(selection, options.seed);
      const Outcome outcome = run_shapes(job, {}, selection.problem->name);
      for (std::size_t i = 0; i < outcome.rows.size(); ++i)
        count(outcome.rows[i], job.requests[i], tallies);
    }
    if (options.sanitize) sanitize_passed(sanitizer.value(), *selection.problem, job, tallies);
    std::cout << as_text({{summary(selection, tallies)}}) << std::endl;
    for (const auto& [variant, tally] : tallies) faulty = faulty || !tally.faults.empty();
  }
  return faulty ? kExitFailed : kExitFine;
}

}  // namespace ladder
