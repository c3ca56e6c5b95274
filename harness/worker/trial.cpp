#include "worker/trial.hpp"

#include <fmt/format.h>

#include "core/needs.hpp"
#include "core/registry.hpp"
#include "measure/stopwatch.hpp"
#include "worker/rows.hpp"
#include "worker/stray_threads.hpp"

namespace ladder {
namespace {

/// Ends a turn.
struct WrongAnswer {
  std::string reason;
};

bool is_over_budget(const Job& job, const Candidate& candidate) {
  const auto history = job.history.find(candidate.entry->label());
  const bool is_surveyed = job.task == Task::survey && candidate.entry->variant == kBest;
  return !is_surveyed && history != job.history.end() &&
         predict_seconds(history->second, cost_of(candidate.row, candidate.variant->info)) >
             job.budget_seconds;
}

/// Ends the worker, which is the only way to be rid of such a thread.
void require_rest(const StrayThreads& strays) {
  if (!strays.keep_running()) return;
  throw std::runtime_error(
      "it leaves a thread running between launches, which would slow the other variants");
}

}  // namespace

Trial::Trial(const Job& job, const Request& request, Instance instance, LazyGpu& gpu,
             const Channel& channel)
    : job(job),
      request(request),
      problem(problem_of(request)),
      gpu(gpu),
      channel(channel),
      fixture(problem, std::move(instance), gpu, job.task == Task::sanitize ? 0 : kGuardBytes),
      random(request.seed),
      launch_limit_seconds(job.launch_limit_seconds()),
      shared_(case_row(request, fixture.draw().instance)) {
  const auto needs_gpu = [&](const Entry& entry) {
    return find_variant(problem, entry.variant).info.place != Place::cpu;
  };
  defaults_.save(std::ranges::any_of(job.entries, needs_gpu) ? gpu.find() : nullptr, true);
  shared_.sweep = job.swept_parameters;
  for (const Entry& entry : job.entries) candidates.push_back(candidate_for(entry));
  std::vector<Row> rows(candidates.size());
  std::ranges::transform(candidates, rows.begin(), &Candidate::row);
  channel.planned(rows);
}

Candidate Trial::candidate_for(const Entry& entry) const {
  const Variant& variant = find_variant(problem, entry.variant);
  return {&entry, &variant, entry_row(shared_, variant, entry), defaults_};
}

std::vector<std::reference_wrapper<Candidate>> Trial::active() {
  std::vector<std::reference_wrapper<Candidate>> still_in(candidates.begin(), candidates.end());
  std::erase_if(still_in, [](const Candidate& candidate) { return !candidate.runner; });
  return still_in;
}

void Trial::enter(Candidate& candidate, const char* phase, double limit_seconds) {
  channel.enter(*candidate.entry, phase, limit_seconds);
  candidate.state.restore();
}

void Trial::leave(Candidate& candidate, bool with_pool) {
  const bool uses_gpu = candidate.variant->info.place != Place::cpu;
  candidate.state.save(uses_gpu ? gpu.find() : nullptr, with_pool);
  defaults_.restore();
  // What the harness does next may take long, but a crash in it is still the variant's doing.
  channel.enter(*candidate.entry, "check", INFINITY);
}

void Trial::prepare(Candidate& candidate) {
  Row& row = candidate.row;
  const VariantInfo& info = candidate.variant->info;
  if (is_over_budget(job, candidate)) {
    row.skipped_for = kForBudget;
    return retire(candidate, Status::skipped,
                  fmt::format("a smaller case puts it over the {} s budget", job.budget_seconds));
  }
  Arena* arena = nullptr;
  try {
    Gpu* const card = info.place == Place::cpu ? nullptr : &gpu.get();
    if (const auto need = unmet(info.needs, row.parameters)) throw Unsupported(*need);
    if (info.plans_on_arrays) {
      arena = &fixture.arena_for(info.place);
      arena->reset_outputs(kPoisons.front());
    }
    const Call* const arrays = arena != nullptr ? &arena->call() : nullptr;
    const auto free_bytes = [&] {
      return card ? static_cast<std::int64_t>(card->free_bytes()) : 0;
    };
    const std::int64_t free_before = free_bytes();
    const Setup setup{.knobs = row.knobs, .host_to_host = row.clock == "total"};

    const StrayThreads strays;
    enter(candidate, "prepare phase", prepare_limit_seconds(job.budget_seconds));
    const Prepared prepared = [&] {
      const ScratchPoison poison;
      const Stopwatch stopwatch;
      Prepared made =
          prepare_variant(*candidate.variant, fixture.draw().instance, setup, gpu, arrays);
      row.prepare_us = stopwatch.microseconds();
      return made;
    }();
    leave(candidate, prepared.traits.place != Place::gpu);
    require_undamaged(arena);
    require_rest(strays);
    channel.leave();

    row.workspace_bytes = std::max<std::int64_t>(0, free_before - free_bytes());
    if (!row.note.empty() && !prepared.traits.note.empty()) row.note += ", ";
    row.note += prepared.traits.note;
    row.replayed = prepared.traits.replayed;
    row.software = prepared.traits.software;
    candidate.runner = fixture.bind(prepared, range_name(row), info.precision);
  } catch (const Unsupported& reason) {
    require_undamaged(arena);
    skip(candidate, reason);
  } catch (const VariantError& error) {
    // A device error is the likelier cause, and ends the worker.
    if (info.place != Place::cpu) gpu.get().synchronize();
    require_undamaged(arena);
    refuse(candidate, error.what());
  }
}

void Trial::require_undamaged(const Arena* arena) const {
  if (arena == nullptr) return;
  if (const auto damage = arena->find_damage()) throw Trespass(circumstances + *damage);
}

void Trial::refuse(Candidate& candidate, std::string reason) {
  candidate.refused = true;
  retire(candidate, Status::failed, std::move(reason));
}

bool Trial::take_turn(Candidate& candidate, FunctionRef<void()> launches) {
  if (!candidate.runner) return false;
  const Runner& runner = *candidate.runner;
  const bool is_first = candidate.launches == 0;
  std::optional<WrongAnswer> wrong;
  std::optional<Unsupported> unsupported;
  std::optional<std::string> refusal;
  const auto strays = is_first ? std::make_optional<StrayThreads>() : std::nullopt;
  enter(candidate, "launch", launch_limit_seconds);
  if (runner.gpu != nullptr) runner.gpu->release_cache_lines();
  try {
    launches();
  } catch (const WrongAnswer& answer) {
    wrong = answer;
  } catch (const Unsupported& reason) {
    unsupported = reason;
  } catch (const LaunchError& error) {
    refusal = std::string("its launch was refused: ") + error.what();
  } catch (const VariantError& error) {
    refusal = error.what();
  }
  runner.wait();
  leave(candidate, is_first && !runner.arrays_on_card());
  require_undamaged(runner.arena);
  if (strays) require_rest(*strays);
  channel.leave();
  if (wrong) retire(candidate, Status::wrong, circumstances + wrong->reason);
  if (unsupported) skip(candidate, *unsupported);
  if (refusal) refuse(candidate, *refusal);
  return candidate.runner.has_value();
}

void Trial::reset(Candidate& candidate) {
  const Runner& runner = candidate.runner.value();
  runner.arena->reset_outputs(kPoisons[candidate.launches++ % kPoisons.size()]);
  if (runner.gpu != nullptr && job.cold) runner.gpu->flush_cache();
}

void Trial::check(Candidate& candidate, bool from_host_outputs) {
  if (!fixture.can_judge()) return;
  const auto aside = [&](FunctionRef<void()> judge) {
    leave(candidate);
    judge();
    enter(candidate, "launch", launch_limit_seconds);
  };
  const Accuracy& accuracy = from_host_outputs
                                 ? fixture.judge_host_outputs(candidate.runner.value(), aside)
                                 : fixture.judge(candidate.runner.value(), aside);
  const bool is_demonstration = candidate.variant->info.kind == Kind::demonstration;
  const bool wrong = !accuracy.passed && !is_demonstration;
  if (on_timed_draw || wrong) record_errors(accuracy, candidate.row);
  if (wrong) throw WrongAnswer{describe_failure(accuracy.comparison)};
}

void Trial::launch(Candidate& candidate, FunctionRef<void()> measure, bool checked) {
  const Runner& runner = candidate.runner.value();
  runner.before_launch();
  reset(candidate);
  {
    const Range range(runner.range.c_str());
    measure();
  }
  runner.after_launch();
  // Before any wait, so that a launch is held to its claim to be done.
  if (checked) check(candidate, false);
  runner.wait();
}

double Trial::launch(Candidate& candidate, std::optional<Stall> stall) {
  const Runner& runner = candidate.runner.value();
  double microseconds = 0;
  launch(candidate, [&] {
    if (runner.gpu == nullptr) stall.reset();
    if (stall) runner.gpu->stall(*stall);
    const Stopwatch stopwatch;
    {
      std::optional<ScratchPoison> poison;
      if (candidate.launches == 1) poison.emplace();
      runner.complete();
    }
    microseconds = stopwatch.microseconds();
    if (!stall || !runner.returns_when_done()) return;
    // A copy needs no multiprocessor, so it sees the outputs as they are while the stall lasts.
    runner.arena->read_outputs(fixture.host_outputs());
    runner.wait();
    check(candidate, true);
  });
  return microseconds;
}

void Trial::skip(Candidate& candidate, const Unsupported& reason) {
  candidate.row.skipped_for = dynamic_cast<const NoGpu*>(&reason) ? kForNoGpu : kForUnsupported;
  retire(candidate, Status::skipped, reason.what());
}

void Trial::retire(Candidate& candidate, Status status, std::string reason) {
  enter(candidate, "clean-up", prepare_limit_seconds(job.budget_seconds));
  if (candidate.runner) fixture.forget(*candidate.runner);
  candidate.runner.reset();
  defaults_.restore();
  channel.leave();
  if (std::isfinite(candidate.launch_us)) {
    channel.pace(*candidate.entry,
                 {cost_of(candidate.row, candidate.variant->info), candidate.launch_us});
  }
  candidate.retired = true;
  candidate.row.status = status;
  candidate.row.reason = std::move(reason);
  if (status != Status::ok) candidate.row.measurements.clear();
  channel.row(*candidate.entry, candidate.row);
}

}  // namespace ladder
