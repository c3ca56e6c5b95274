// `ladder check` on variants: over many shapes, and under compute-sanitizer.
#include <fmt/format.h>

#include <iostream>

#include "cli/case_runner.hpp"
#include "cli/outside_programs.hpp"
#include "core/needs.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "core/trial_shapes.hpp"
#include "report/cells.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "worker/process.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

/// A sanitizer slows a launch down by up to this much.
constexpr double kSanitizerSlowdown = 100;

/// What the rows of one variant come to.
struct Tally {
  /// The shapes that it was given, whether the problem took them or not.
  int offered = 0;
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

/// The nearest shape that meets the needs, without changing what the user has chosen.
Request fitted(Request request, const Problem& problem, const std::vector<Need>& needs,
               const Settings& chosen) {
  Settings settings = request.settings;
  if (const Case* declared = find_named(problem.cases, request.case_name)) {
    settings.merge(to_settings(declared->parameters));
  }
  const Parameters shape = with_settings(problem.parameters, settings);
  for (const auto& [name, value] : changes_to_meet(needs, shape)) {
    if (chosen.contains(name)) continue;
    request.settings[name] = to_string(value);
    request.tentative = true;
  }
  return request;
}

/// The smallest cases, then the awkward and random shapes, each with the user's settings on top.
std::vector<Request> many_shapes(const Selection& selection, const std::vector<Need>& needs,
                                 std::uint64_t seed) {
  const Problem& problem = *selection.problem;
  const Settings& chosen = selection.points.front().request.settings;
  std::vector<Request> requests;
  requests.reserve(selection.points.size());
  for (const Point& point : selection.points) {
    requests.push_back(fitted(point.request, problem, needs, chosen));
  }
  std::set<Settings> seen;
  for (const Parameters& shape : check_shapes(problem, seed)) {
    Request request{.problem = problem.name,
                    .settings = chosen,
                    .seed = seed,
                    .tentative = !chosen.empty() || !problem.random_shape,
                    .edge_case = true};
    request.settings.merge(to_settings(shape));
    request = fitted(request, problem, needs, chosen);
    if (seen.insert(request.settings).second) requests.push_back(request);
  }
  return requests;
}

/// A job for each set of needs, with shapes that meet them.
std::vector<Job> jobs_on_many_shapes(const Selection& selection, const Options& options) {
  const auto needs_of = [&](const Entry& entry) {
    return find_variant(*selection.problem, entry.variant).info.needs;
  };
  std::vector<Job> jobs;
  for (const Entry& entry : selection.entries) {
    auto job = std::ranges::find(jobs, needs_of(entry),
                                 [&](const Job& known) { return needs_of(known.entries.front()); });
    if (job == jobs.end()) {
      job = jobs.insert(job, {.requests = many_shapes(selection, needs_of(entry), options.seed),
                              .budget_seconds = options.budget_seconds});
    }
    job->entries.push_back(entry);
  }
  return jobs;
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

/// Whether there was any variant to sanitize.
bool sanitize_passed(const std::string& sanitizer, const Problem& problem, Job job,
                     Tallies& tallies) {
  std::erase_if(job.entries, [&](const Entry& entry) {
    const Tally& tally = tallies[entry.variant];
    return find_variant(problem, entry.variant).info.place == Place::cpu || tally.passed == 0 ||
           !tally.faults.empty();
  });
  if (job.entries.empty()) return false;
  job.task = Task::sanitize;
  job.budget_seconds *= kSanitizerSlowdown;
  for (const char* tool : {"memcheck", "racecheck"}) sanitize(sanitizer, tool, job, tallies);
  return true;
}

std::string verdict_of(const Tally& tally) {
  if (!tally.faults.empty()) {
    const std::size_t more = tally.faults.size() - 1;
    return tally.faults.front() + (more > 0 ? fmt::format("; and {} more", more) : "");
  }
  if (tally.passed == 0 && tally.skipped > 0) return "skipped: " + tally.skip_reason;
  if (tally.skipped > 0) {
    return fmt::format("partly checked; skipped {}: {}", tally.skipped, tally.skip_reason);
  }
  if (2 * tally.passed < tally.offered) {
    return "partly checked; the problem refused the other shapes, so give it a random_shape";
  }
  return tally.worst && tally.worst->role == "demonstration" ? "demonstration" : "ok";
}

Table summary(const Selection& selection, const Tallies& tallies) {
  Table table{.caption = typed_name(*selection.problem),
              .columns = {{"variant", ColumnKind::name},
                          {"shapes passed"},
                          {"shapes tried"},
                          {"largest error"},
                          {"verdict", ColumnKind::prose}}};
  for (const Entry& entry : selection.entries) {
    const Tally& tally = tallies.at(entry.variant);
    table.rows.push_back({tally.worst ? marked_name(entry.variant, *tally.worst) : entry.variant,
                          std::to_string(tally.passed), std::to_string(tally.offered),
                          tally.worst ? error_cell(*tally.worst) : Cell(), verdict_of(tally)});
  }
  return table;
}

}  // namespace

int check_command(const Options& options) {
  if (!options.outputs.empty()) return check_outside_output(options);
  const bool chose_cases = !options.cases.empty() || !options.inputs.empty();
  Options selectors = options;
  selectors.quick = !chose_cases;
  std::vector<Selection> selections = select(selectors);
  for (Selection& selection : selections) {
    if (!chose_cases) selection.entries = selection.entries_at({});  // At the best single setting.
  }
  const std::optional<std::string> sanitizer = find_program("compute-sanitizer");
  if (options.sanitize && !sanitizer) {
    throw InputError("compute-sanitizer is not on the PATH. It comes with the CUDA Toolkit");
  }

  bool faulty = false;
  CaseRunner runner(options, selections);
  for (const Selection& selection : selections) {
    Tallies tallies;
    std::vector<Job> jobs;
    if (chose_cases) {
      jobs = {{.entries = selection.entries, .budget_seconds = options.budget_seconds}};
      for (const Point& point : selection.points) {
        jobs.front().requests.push_back(point.request);
        count(runner.run(Task::check, selection, point), point.request, tallies);
      }
    } else {
      jobs = jobs_on_many_shapes(selection, options);
      for (const Job& job : jobs) {
        const Outcome outcome = run_shapes(job, {}, typed_name(*selection.problem));
        for (std::size_t i = 0; i < outcome.rows.size(); ++i)
          count(outcome.rows[i], job.requests[i], tallies);
      }
    }
    bool sanitized = false;
    for (const Job& job : jobs) {
      for (const Entry& entry : job.entries)
        tallies[entry.variant].offered = std::ssize(job.requests);
      if (options.sanitize)
        sanitized |= sanitize_passed(sanitizer.value(), *selection.problem, job, tallies);
    }
    if (options.sanitize && !sanitized) {
      std::cerr << selection.problem->name << ": no GPU variant passed, so none was sanitized\n";
    }
    std::cout << as_text({{summary(selection, tallies)}}) << std::endl;
    for (const auto& [variant, tally] : tallies) faulty = faulty || !tally.faults.empty();
  }
  return faulty ? kExitFailed : kExitFine;
}

}  // namespace ladder
