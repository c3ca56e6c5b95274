// The phases that make a trial's draws.
#include <fmt/format.h>

#include "check/answer_cache.hpp"
#include "check/answers.hpp"
#include "check/canonical.hpp"
#include "check/proof.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "measure/stopwatch.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

constexpr int kMostSeeds = 3;

/// `which` names the draw for the user, who may have to wait for it.
Draw answered(Trial& trial, Redraw inputs, const std::string& which) {
  const std::string doing = "the reference on " + which;
  trial.channel.stage(doing);
  const ProgressListener listener([&](double done) {
    trial.channel.stage(fmt::format("{}, {:.0f}% done", doing, 100 * done));
  });
  Arrays answers = cached_answers(trial.problem, inputs.instance, [&] {
    return compute_answers(trial.problem, inputs.instance, trial.gpu);
  });
  return make_draw(trial.problem, std::move(inputs), std::move(answers));
}

Draw timed_draw(Trial& trial, const Instance& instance) {
  if (trial.problem.reference || trial.problem.reference_at) {
    trial.channel.enter_problem("reference", INFINITY);
  } else {
    trial.channel.enter_problem("trusted variant", trusted_limit_seconds(trial.job.budget_seconds));
  }
  Draw draw = answered(trial, {instance}, "the timed inputs");
  trial.channel.leave();
  return draw;
}

/// The reference has the last word on which inputs are valid. If it fails on a draw of Ladder's own
/// devising, in any way, the parent starts the case again without that draw.
void enter_draw(Trial& trial, int number, double limit_seconds) {
  if (trial.problem.perturb) return trial.channel.enter_problem("reference", limit_seconds);
  trial.channel.enter_draw(number, limit_seconds);
}

std::optional<Redraw> inputs_if_valid(Trial& trial, int number, MakeInputs make_inputs) {
  if (contains(trial.job.invalid_draws, number)) return {};
  enter_draw(trial, number, INFINITY);
  std::optional<Redraw> inputs = make_inputs();
  trial.channel.leave();
  return inputs;
}

/// The draws of an instance, or why the check is no use on it.
std::optional<std::string> try_proof(Trial& trial, const Instance& instance) {
  const Stopwatch stopwatch;
  Draw timed = timed_draw(trial, instance);
  // Wide integers may be the counts of a loop.
  const double limit_seconds = 20 * stopwatch.seconds() + trial.job.launch_limit_seconds();
  int made = 0;
  const auto make = [&](int number, MakeInputs make_inputs) -> std::optional<Draw> {
    std::optional<Redraw> inputs = inputs_if_valid(trial, number, make_inputs);
    if (!inputs) return {};
    enter_draw(trial, number, inputs->wide ? limit_seconds : INFINITY);
    Draw draw = answered(trial, *std::move(inputs), fmt::format("new inputs {}", ++made));
    trial.channel.enter_problem("compare", INFINITY);
    return draw;
  };
  const auto weakness = [&](const Draw& draw) {
    trial.channel.enter_problem("compare", INFINITY);
    return trial.request.edge_case ? std::nullopt : accepted_blank(trial.problem, draw);
  };
  if (auto found = weakness(timed)) return found;
  trial.draws = with_new_draws(trial.problem, trial.request, std::move(timed), make);
  // The new draws may have widened the default tolerance.
  return trial.problem.compare ? std::nullopt : weakness(trial.draws.front());
}

/// An output whose length depends on the data need not be written past it.
void discount_unused_rows(Trial& trial) {
  const Arrays& expected = trial.draws.front().expected;
  if (expected.empty() ||
      (trial.problem.work && trial.problem.work(trial.fixture.draw().instance).bytes_written >= 0))
    return;
  double bytes = 0;
  for (const Output& output : trial.problem.outputs) {
    bytes += static_cast<double>(used_rows(output, expected) * row_bytes(expected.at(output.name)));
  }
  for (Candidate& candidate : trial.candidates) candidate.row.bytes_written = bytes;
}

}  // namespace

std::optional<Redraw> draw_again(Trial& trial, const Instance& timed, int number) {
  return inputs_if_valid(trial, number,
                         [&] { return redraw(trial.problem, trial.request, timed, number); });
}

void answer(Trial& trial) {
  trial.fixture.set_answers(timed_draw(trial, trial.fixture.draw().instance));
}

void answer_and_prove(Trial& trial) {
  const Instance first = trial.fixture.draw().instance;
  try {
    std::optional<std::string> weakness = try_proof(trial, first);
    if (!weakness) trial.fixture.set_answers(trial.draws.front());
    for (int seed = 1; weakness; ++seed) {
      const auto other =
          seed < kMostSeeds ? reseeded(trial.problem, trial.request, first, seed) : std::nullopt;
      if (!other) throw WeakCheck(*weakness);
      if (try_proof(trial, *other)) continue;
      weakness.reset();
      trial.fixture.load(trial.draws.front());
      const std::string digest = digest_of(trial.problem, *other);
      for (Candidate& candidate : trial.candidates) candidate.row.digest = digest;
    }
  } catch (const WeakCheck& error) {
    trial.channel.leave();
    throw WeakCheck(fmt::format("{}/{}{} is refused: {}", trial.problem.name,
                                trial.request.case_name, sweep_suffix(trial.job.swept_parameters),
                                error.what()));
  }
  trial.channel.leave();
  discount_unused_rows(trial);
}

}  // namespace ladder
