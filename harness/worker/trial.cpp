#include "worker/trial.hpp"

#include <fmt/format.h>

#include <cmath>

#include "check/compare.hpp"
#include "core/registry.hpp"
#include "measure/stopwatch.hpp"
#include "worker/rows.hpp"

namespace ladder {
namespace {

constexpr int kPaceLaunches = 3;
/// A survey does not time a variant that is this many times slower than another of ours.
constexpr double kOutclassed = 3;
}  // namespace

Trial::Trial(const Job& job, const Request& request, Instance instance, LazyGpu& gpu,
             const Channel& channel)
    : job_(job),
      problem_(find_problem(request.problem)),
      gpu_(gpu),
      channel_(channel),
      cache_(job.cold ? Cache::cold : Cache::warm),
      stage_(problem_, std::move(instance), gpu, job.task == Task::sanitize ? 0 : kGuardBytes) {
  Row shared = case_row(request, stage_.instance());
  shared.sweep = job.swept_parameters;
  std::vector<Row> rows;
  for (const Entry& entry : job.entries) {
    const Variant& variant = find_variant(problem_, entry.variant);
    rows.push_back(entry_row(shared, variant.info, entry));
    const double cost = variant.info.cost ? variant.info.cost(shared.parameters) : shared.work;
    contestants_.push_back({&entry, &variant, rows.back(), cost});
  }
  channel_.planned(rows);
}

void Trial::run() {
  channel_.stage("preparing");
  for (Contestant& contestant : contestants_) {
    prepare(contestant);
    if (job_.task == Task::survey && contestant.runner) screen(contestant);
  }
  if (job_.task == Task::profile) {
    for (const Contestant* contestant : active()) profile(*contestant);
  } else if (job_.task == Task::pace) {
    for (Contestant* contestant : active()) time_a_few(*contestant, 1);
  } else if (!active().empty()) {
    channel_.stage("checking");
    compute_answers();
    for (Contestant* contestant : active()) {
      if (job_.task != Task::survey) check(*contestant, "");
    }
    Random random(stage_.instance().seed);
    if (job_.task == Task::time || job_.task == Task::survey) time_on_wall(random);
    if (job_.task == Task::time) {
      time_from_host(random);
      time_on_device(random, false);
    }
    if (job_.task != Task::sanitize) check_on_changed_inputs(random);
  }
  for (Contestant* contestant : active()) {
    if (job_.task == Task::check || job_.task == Task::pace) take_pace(*contestant);
    if (job_.task != Task::profile) {
      channel_.pace(*contestant->entry, {contestant->cost, contestant->fastest_us});
    }
    if (2 * contestant->contended_turns > contestant->turns)
      contestant->row.throttling.push_back(kBusyCpu);
    retire(*contestant, Status::ok, "");
  }
}

std::vector<Trial::Contestant*> Trial::active() {
  std::vector<Contestant*> running;
  for (Contestant& contestant : contestants_) {
    if (contestant.runner) running.push_back(&contestant);
  }
  return running;
}

void Trial::retire(Contestant& contestant, Status status, std::string reason) {
  channel_.enter(*contestant.entry, "clean-up", prepare_limit_seconds(job_.budget_seconds));
  contestant.runner.reset();
  channel_.leave();
  contestant.row.status = status;
  contestant.row.reason = std::move(reason);
  channel_.row(*contestant.entry, contestant.row);
}

void Trial::prepare(Contestant& contestant) {
  Row& row = contestant.row;
  const auto history = job_.history.find(contestant.entry->label());
  const bool is_surveyed = job_.task == Task::survey && contestant.entry->variant == kBest;
  if (!is_surveyed && history != job_.history.end() &&
      predict_seconds(history->second, contestant.cost) > job_.budget_seconds) {
    return retire(contestant, Status::skipped,
                  fmt::format("{}{} s budget", kOverBudget, job_.budget_seconds));
  }
  try {
    Gpu* const gpu = contestant.variant->info.place == Place::cpu ? nullptr : &gpu_.get();
    const auto free_bytes = [&] { return gpu ? static_cast<std::int64_t>(gpu->free_bytes()) : 0; };
    const std::int64_t free_before = free_bytes();
    const Setup setup{.knobs = row.knobs, .host_to_host = row.clock == "total"};

    channel_.enter(*contestant.entry, "prepare phase", prepare_limit_seconds(job_.budget_seconds));
    const Stopwatch stopwatch;
    const Prepared prepared = prepare_variant(*contestant.variant, stage_.instance(), setup, gpu_);
    row.prepare_us = stopwatch.microseconds();
    channel_.leave();

    row.workspace_bytes = std::max<std::int64_t>(0, free_before - free_bytes());
    if (!row.note.empty() && !prepared.traits.note.empty()) row.note += ", ";
    row.note += prepared.traits.note;
    contestant.runner = stage_.bind(prepared, range_name(row));
  } catch (const Unsupported& reason) {
    retire(contestant, Status::skipped, reason.what());
  }
}

bool Trial::accept(Contestant& contestant, const Comparison& comparison, const char* context) {
  Row& row = contestant.row;
  const bool first = !row.tolerance;
  if (!std::isfinite(comparison.error)) {
    row.error.reset();
    row.tolerance = comparison.tolerance;
  } else if (first || (row.error && (comparison.error > *row.error || !comparison.passed()))) {
    row.error = comparison.error;
    row.tolerance = comparison.tolerance;
  }
  if (comparison.passed() || contestant.variant->info.kind == Kind::demonstration) return true;
  retire(contestant, Status::wrong, context + describe_failure(comparison));
  return false;
}

void Trial::check(Contestant& contestant, const char* context) {
  channel_.enter(*contestant.entry, "launch", launch_limit_seconds(job_.budget_seconds));
  try {
    contestant.checked_us.push_back(stage_.launch_for_check(*contestant.runner));
    contestant.fastest_us = std::min(contestant.fastest_us, contestant.checked_us.back());
  } catch (const Unsupported& reason) {
    return retire(contestant, Status::skipped, reason.what());
  }
  channel_.enter(*contestant.entry, "check", INFINITY);
  const Comparison comparison = stage_.judge_check(*contestant.runner);
  channel_.leave();
  accept(contestant, comparison, context);
}

void Trial::compute_answers() {
  if (!problem_.reference) channel_.enter_trusted(trusted_limit_seconds(job_.budget_seconds));
  stage_.require_answers();
  channel_.leave();
}

void Trial::check_on_changed_inputs(Random& random) {
  if (active().empty()) return;
  channel_.stage("checking again");
  stage_.perturb();
  compute_answers();
  for (Contestant* contestant : active()) {
    if (!traced_once(*contestant)) check(*contestant, "on changed inputs, ");
  }
  if (job_.task == Task::time) time_on_device(random, true);
}

void Trial::time_a_few(Contestant& contestant, int launches) {
  channel_.enter(*contestant.entry, "launch", launch_limit_seconds(job_.budget_seconds));
  try {
    const std::vector<double> samples = time_wall(*contestant.runner, Cache::warm, launches);
    contestant.fastest_us = std::min(contestant.fastest_us, std::ranges::min(samples));
  } catch (const Unsupported& reason) {
    return retire(contestant, Status::skipped, reason.what());
  }
  channel_.leave();
}

void Trial::take_pace(Contestant& contestant) {
  // A first launch finds the machine idle and its code unloaded. Scaled up a thousandfold, that
  // delay would put the fastest variant over the budget.
  if (contestant.fastest_us < kSlowMicroseconds) time_a_few(contestant, kPaceLaunches);
}

void Trial::screen(Contestant& newcomer) {
  compute_answers();
  check(newcomer, "");
  if (!newcomer.runner) return;
  take_pace(newcomer);
  channel_.pace(*newcomer.entry, {newcomer.cost, newcomer.fastest_us});

  const auto is_ours = [](const Contestant* c) { return c->variant->info.kind == Kind::step; };
  for (Contestant* one : active()) {
    for (const Contestant* other : active()) {
      if (one->variant == other->variant && one->fastest_us > other->fastest_us) {
        retire(*one, Status::skipped, "another of its settings is faster");
        break;
      }
      if (is_ours(one) && is_ours(other) && one->entry->variant != kBest &&
          one->fastest_us > kOutclassed * other->fastest_us) {
        retire(*one, Status::skipped,
               fmt::format("it takes over {} times as long as {}", kOutclassed,
                           other->entry->label()));
        break;
      }
    }
  }
}

void Trial::profile(const Contestant& contestant) {
  const Runner& runner = *contestant.runner;
  channel_.enter(*contestant.entry, "launch", INFINITY);
  reset_for_launch(runner, cache_);
  runner.launch();
  runner.wait();
  time_wall(runner, cache_, 1);
  channel_.leave();
}

}  // namespace ladder
