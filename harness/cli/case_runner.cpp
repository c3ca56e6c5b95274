#include "cli/case_runner.hpp"

#include "cli/benchmark_options.hpp"
#include "core/registry.hpp"
#include "worker/supervisor.hpp"

namespace ladder {

CaseRunner::CaseRunner(const Options& options, const std::vector<Selection>& selections,
                       Ceilings* ceilings)
    : options_(options), ceilings_(ceilings), effort_(effort_of(options)) {
  for (const Selection& selection : selections) total_ += selection.points.size();
}

std::vector<Row> CaseRunner::run(Task task, const Selection& selection, const Point& point) {
  return run(task, selection, point, "");
}

void CaseRunner::pace(const Selection& selection, const Point& point) {
  run(Task::pace, selection, point, " (untimed, for the budget)");
}

std::vector<Row> CaseRunner::run(Task task, const Selection& selection, const Point& point,
                                 const std::string& remark) {
  const Request& request = point.request;
  const std::string subject =
      request.problem + "/" + request.case_name + sweep_suffix(point.swept_parameters) + remark;
  const Supervision supervision{.on_stage = [&](std::size_t, const std::string& doing) {
    progress_.show(static_cast<double>(done_) / static_cast<double>(total_), subject, doing);
  }};
  Job job{.task = Task::pace,
          .entries = selection.entries_at(point),
          .cold = options_.cache == "cold",
          .budget_seconds = options_.budget_seconds,
          .effort = effort_};

  // The budget needs a smaller case to go by. If none is selected, the first is tried in passing.
  History& history = history_by_problem_[typed_name(*selection.problem)];
  const std::string& smallest = selection.problem->cases.front().name;
  Job first = job;
  first.requests = {{.problem = request.problem, .case_name = smallest}};
  Settings& plain = first.requests.front().settings;
  if (selection.problem->element) plain[kTypeParameter] = request.settings.at(kTypeParameter);
  std::erase_if(first.entries, [&](const Entry& entry) {
    return !met_.emplace(typed_name(*selection.problem), entry.label()).second;
  });
  if (!first.entries.empty() &&
      (request.case_name != smallest || request.settings != plain || !request.files.empty())) {
    history.merge(supervise(first, supervision).history);
  }

  job.task = task;
  job.requests = {request};
  job.swept_parameters = point.swept_parameters;
  job.history = history;
  job.measured_units = measured_units(ceilings_);
  Outcome outcome = supervise(job, supervision);
  history = outcome.history;
  if (ceilings_ != nullptr) add_ceilings(outcome, *ceilings_);
  ++done_;
  progress_.clear();
  return outcome.rows.front();
}

}  // namespace ladder
