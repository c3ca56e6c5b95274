// What each task does, as a list of phases.
#include "measure/timeline.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

template <MakeMeter make_meter>
void rounds_on(Trial& trial) {
  measure(trial, make_meter);
}

void rounds_on_total_if_headline(Trial& trial) {
  if (trial.candidates.front().row.clock == "total") measure(trial, total_meter);
}

/// The first launch stays outside the NVTX range that the profiler captures.
void launch_for_profiler(Trial& trial) {
  for (Candidate& candidate : trial.active()) {
    const Runner& runner = candidate.runner.value();
    trial.take_turn(candidate, [&] {
      if (trial.job.warms_up) {
        runner.arena->reset_outputs(kPoisons.front());
        runner.before_launch();
        runner.complete();
        runner.after_launch();
        runner.wait();
      }
      trial.launch(candidate, [&] { runner.complete(); });
    });
  }
}

void trace_launch(Trial& trial) {
  const std::unique_ptr<Tracer> tracer = trial.gpu.get().start_tracer();
  for (Candidate& candidate : trial.active()) {
    trial.take_turn(candidate, [&] {
      trial.launch(candidate);
      if (tracer == nullptr) return;
      trial.launch(candidate, [&] {
        tracer->begin(Tracing::concurrent);
        candidate.runner->launch();
        tracer->end();
      });
      for (const Timeline& timeline : tracer->collect()) {
        candidate.row.kernels = split_by_shape(timeline);
        candidate.row.launches = count_kernels(timeline);
      }
    });
  }
}

std::vector<Phase> phases_of(Task task) {
  switch (task) {
    case Task::time:
      // The device clock is the last, because launches stay slower once it has traced.
      return {prepare_all,
              answer_and_prove,
              launch_once,
              measure_tensor_ceilings,
              rounds_on<wall_meter>,
              rounds_on<total_meter>,
              measure_sustained_if_asked,
              rounds_on<device_meter>,
              reject_early_returns,
              check_new_draws_and_their_cost};
    case Task::finals:
      return {answer_and_prove,      prepare_and_launch_from_last,  measure_tensor_ceilings,
              rounds_on<wall_meter>, rounds_on_total_if_headline,   rounds_on<device_meter>,
              reject_early_returns,  check_new_draws_and_their_cost};
    case Task::screen:
      return {answer_and_prove, attempt_proposals};
    case Task::probe:
      return {attempt_proposals};
    case Task::survey:
      return {answer_and_prove, prepare_and_screen, rounds_on<wall_meter>,
              check_new_draws_and_their_cost};
    case Task::check:
      return {prepare_all, answer_and_prove, launch_on_every_poison, check_new_draws};
    case Task::sanitize:
      return {prepare_all, answer, launch_once};
    case Task::pace:
      return {prepare_all, take_pace};
    case Task::trace:
      return {prepare_all, trace_launch};
    case Task::profile:
      return {prepare_all, launch_for_profiler};
    case Task::describe:
      break;
  }
  return {};
}

}  // namespace

void run_task(Trial& trial) {
  const auto is_out = [](const Candidate& candidate) { return candidate.retired; };
  for (const Phase phase : phases_of(trial.job.task)) {
    if (std::ranges::all_of(trial.candidates, is_out)) return;
    trial.circumstances.clear();
    phase(trial);
  }
  for (Candidate& candidate : trial.active()) trial.retire(candidate, Status::ok, "");
}

}  // namespace ladder
