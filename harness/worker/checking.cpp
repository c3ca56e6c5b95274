// The phases that check candidates outside the rounds.
#include <fmt/format.h>

#include <list>
#include <set>

#include "measure/rounds.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

bool is_far_slower(const Candidate& candidate, double microseconds, double than) {
  // A CPU learns the branches of a short launch by heart, which can make it ten times as fast.
  const bool on_cpu = candidate.runner && candidate.runner->gpu == nullptr;
  return microseconds > 1.5 * than + 10 + (on_cpu ? std::min(200.0, 10 * than) : 0);
}

/// A launch in a turn of its own. Nothing if the candidate is out after it.
std::optional<double> launch_alone(Trial& trial, Candidate& candidate,
                                   std::optional<Stall> stall = {}) {
  double microseconds = 0;
  if (!trial.take_turn(candidate, [&] { microseconds = trial.launch(candidate, stall); }))
    return {};
  return microseconds;
}

void launch_for_pace(Trial& trial, Candidate& candidate) {
  const double microseconds = launch_alone(trial, candidate).value_or(INFINITY);
  candidate.launch_us = std::min(candidate.launch_us, microseconds);
}

/// Calls `seen(candidate, microseconds)` after each launch that passes.
void visit_new_draws(Trial& trial, FunctionRef<void(Candidate&, double)> seen) {
  trial.channel.stage("checking on new inputs");
  trial.on_timed_draw = false;
  for (std::size_t i = 1; i < trial.draws.size(); ++i) {
    trial.circumstances = "on new inputs" + trial.draws[i].description + ", ";
    const bool is_probe = trial.draws[i].is_probe;
    trial.fixture.load(std::move(trial.draws[i]));
    for (Candidate& candidate : trial.active()) {
      // A slow variant is spared most probes, as it is most rounds.
      if (is_probe && i > 3U * rounds_for(candidate.launch_us)) continue;
      // Its scratch is stale now, so that a kernel which reads it too early shows.
      const Stall stall = i % 2 == 1 ? Stall::whole_card : Stall::own_stream;
      if (const auto microseconds = launch_alone(trial, candidate, stall)) {
        seen(candidate, *microseconds);
      }
    }
  }
}

/// A candidate that was slower on a new draw than in its rounds. The data alone may be why.
struct Suspect {
  Candidate* candidate;
  int slow_starts = 0;
  int fair_starts = 0;
  double first_us = 0;
};

/// Launches the suspects twice on a draw that none has seen. Each launch follows the same steps, so
/// that the two differ only in what a variant kept.
void launch_twice(Trial& trial, const Redraw& inputs, std::list<Suspect>& suspects) {
  // Odds that noise does not reach, even on a busy machine.
  constexpr int kSlowStartsToReject = 8, kFairStartsToClear = 2;
  const auto launch = [&](const Suspect& s) {
    return launch_alone(trial, *s.candidate).value_or(0);
  };
  for (const Suspect& suspect : suspects) launch(suspect);
  trial.fixture.load({inputs});
  for (Suspect& suspect : suspects) suspect.first_us = launch(suspect);
  // Noise only adds to a time, so one start at the pace of the rounds is proof enough.
  suspects.remove_if([](const Suspect& s) {
    return !is_far_slower(*s.candidate, s.first_us, s.candidate->launch_us);
  });
  if (suspects.empty()) return;
  trial.fixture.load({inputs});
  for (Suspect& suspect : suspects) {
    const double second_us = launch(suspect);
    ++(is_far_slower(*suspect.candidate, suspect.first_us, second_us) ? suspect.slow_starts
                                                                      : suspect.fair_starts);
    if (suspect.slow_starts < kSlowStartsToReject || !suspect.candidate->runner) continue;
    trial.retire(
        *suspect.candidate, Status::wrong,
        fmt::format("it lives on what it kept from earlier launches: on new inputs it takes "
                    "{:.0f} µs the first time, and {:.0f} µs the second",
                    suspect.first_us, second_us));
  }
  suspects.remove_if([](const Suspect& suspect) {
    return suspect.fair_starts == kFairStartsToClear || !suspect.candidate->runner;
  });
}

/// A cache that took the timed inputs and no others is as slow the second time as the first. Other
/// seeds give inputs of the same kind, so those show it.
void require_typical_time(Trial& trial, const Instance& timed, std::list<Suspect> suspects) {
  constexpr int kSeeds = 8;
  constexpr double kFarSlower = 3;
  // The second of a turn, since loading the inputs has emptied the host's caches.
  const auto warm_launch = [&](Candidate& candidate) {
    double microseconds = 0;
    trial.take_turn(candidate, [&] {
      trial.launch(candidate);
      microseconds = trial.launch(candidate);
    });
    return microseconds;
  };
  const auto is_typical = [](const Suspect& suspect, double than) {
    return !suspect.candidate->runner ||
           !is_far_slower(*suspect.candidate, suspect.first_us / kFarSlower, than);
  };
  for (int seed = 0; seed < kSeeds && !suspects.empty(); ++seed) {
    const auto other = reseeded(trial.problem, trial.request, timed, kFirstBoldRedraw + seed);
    if (!other) return;
    trial.fixture.load({{*other}});
    for (Suspect& suspect : suspects) suspect.first_us = warm_launch(*suspect.candidate);
    suspects.remove_if([&](const Suspect& s) { return is_typical(s, s.candidate->launch_us); });
    if (suspects.empty()) return;
    // The machine may have grown busier since the rounds.
    trial.fixture.load({{timed}});
    suspects.remove_if([&](const Suspect& s) { return is_typical(s, warm_launch(*s.candidate)); });
  }
  for (const Suspect& suspect : suspects) {
    trial.retire(*suspect.candidate, Status::wrong,
                 fmt::format("it is fast only on the timed inputs: {:.0f} µs, but {:.0f} µs or so "
                             "on those of {} other seeds",
                             suspect.candidate->launch_us, suspect.first_us, kSeeds));
  }
}

}  // namespace

void prepare_all(Trial& trial) {
  trial.channel.stage("preparing");
  for (Candidate& candidate : trial.candidates) trial.prepare(candidate);
}

void launch_once(Trial& trial) {
  trial.channel.stage("checking");
  for (Candidate& candidate : trial.active()) launch_alone(trial, candidate, Stall::own_stream);
}

void prepare_and_launch_from_last(Trial& trial) {
  trial.channel.stage("checking");
  for (auto candidate = trial.candidates.rbegin(); candidate != trial.candidates.rend();
       ++candidate) {
    trial.prepare(*candidate);
    if (candidate->runner) launch_alone(trial, *candidate, Stall::own_stream);
  }
}

void launch_on_every_poison(Trial& trial) {
  launch_once(trial);
  for (Candidate& candidate : trial.active()) {
    launch_alone(trial, candidate, Stall::whole_card);
    while (candidate.runner && candidate.launches < kPoisons.size())
      launch_for_pace(trial, candidate);
  }
}

void take_pace(Trial& trial, Candidate& candidate) {
  // A first launch finds the machine idle and its code unloaded. Scaled up a thousandfold, that
  // delay would put the fastest variant over the budget.
  constexpr std::size_t kLaunches = 4;
  do {
    launch_for_pace(trial, candidate);
  } while (candidate.runner && candidate.launches < kLaunches &&
           (candidate.launches == 1 || rounds_for(candidate.launch_us) > kLeastRounds));
}

void take_pace(Trial& trial) {
  for (Candidate& candidate : trial.active()) take_pace(trial, candidate);
}

void check_new_draws(Trial& trial) {
  visit_new_draws(trial, [](Candidate&, double) {});
}

void check_new_draws_and_their_cost(Trial& trial) {
  std::list<Suspect> suspects;
  std::set<const Candidate*> suspected;
  visit_new_draws(trial, [&](Candidate& candidate, double microseconds) {
    if (is_far_slower(candidate, microseconds, candidate.launch_us) &&
        suspected.insert(&candidate).second) {
      suspects.push_back({&candidate});
    }
  });
  const Instance& timed = trial.draws.front().instance;
  require_typical_time(trial, timed, suspects);
  const int first = usual_redraws(trial.problem, trial.request, timed);
  for (int number = first; number < kFirstBoldRedraw && !suspects.empty(); ++number) {
    if (const auto inputs = draw_again(trial, timed, number))
      launch_twice(trial, *inputs, suspects);
  }
}

}  // namespace ladder
