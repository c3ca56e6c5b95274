// The phase in which a search tries its settings.
#include "measure/rounds.hpp"
#include "measure/stopwatch.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

/// Noise only adds to a time, and less to the least of many. So the more launches a setting has
/// had, the nearer it must be to the fastest to deserve another: within 50% after 2, and 2%
/// after 10.
bool deserves_launch(const Candidate& candidate, double fastest_us, double spent_us) {
  // A short launch is noisy, and costs next to nothing beside its preparation.
  constexpr double kLeastMicroseconds = 1'500;
  const auto launches = static_cast<double>(candidate.launches);
  if (launches < 2) return true;
  if (launches >= rounds_for(candidate.launch_us)) return false;
  return fastest_us == 0 || spent_us < kLeastMicroseconds ||
         candidate.launch_us < fastest_us * (1 + 2 / (launches * launches));
}

Attempt try_proposal(Trial& trial, const Proposal& proposal) {
  // Far past the fastest, a launch cannot win. A library may take seconds to start, though.
  const double hopeless_seconds = std::ceil(1.5 + 50e-6 * proposal.fastest_us);
  trial.launch_limit_seconds = trial.job.launch_limit_seconds();
  if (proposal.fastest_us > 0)
    trial.launch_limit_seconds = std::min(trial.launch_limit_seconds, hopeless_seconds);

  Candidate candidate = trial.candidate_for(proposal.entry);
  trial.prepare(candidate);
  const bool passed = trial.take_turn(candidate, [&] {
    candidate.launch_us = trial.launch(candidate);
    const Stopwatch stopwatch;
    while (deserves_launch(candidate, proposal.fastest_us, stopwatch.microseconds())) {
      candidate.launch_us = std::min(candidate.launch_us, trial.launch(candidate));
    }
  });
  if (passed) {
    trial.retire(candidate, Status::ok, "");
    return {.us = std::max(1.0, std::round(candidate.launch_us * 100)) / 100};
  }
  const Ending ending = candidate.refused                       ? Ending::not_launched
                        : candidate.row.status == Status::wrong ? Ending::wrong
                                                                : Ending::unsupported;
  return {.ending = ending, .reason = candidate.row.reason};
}

}  // namespace

void attempt_proposals(Trial& trial) {
  trial.channel.stage("trying settings");
  while (const auto proposal = trial.channel.next()) {
    trial.channel.attempt(try_proposal(trial, *proposal));
  }
}

}  // namespace ladder
