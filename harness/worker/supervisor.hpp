// The parent's side of a job. It never touches CUDA, so no variant can take it down.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "worker/job.hpp"

namespace ladder {

/// A worker stopped before it had inputs, so that no row can take the blame.
struct WorkerFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Supervision {
  /// A program, with its options, to run the worker under.
  std::vector<std::string> wrapper = {};
  /// Told the index of the current request, and what the worker is doing with it. That is
  /// repeated while the worker is silent.
  std::function<void(std::size_t request, const std::string& doing)> on_stage = {};
  /// For the tasks that try settings: the next one for a request, whose unmeasured row is given.
  std::function<std::optional<Proposal>(std::size_t request, const Row& planned)> propose = {};
  /// Told how the last proposal ended, whether the worker outlived it or not. It has no knobs.
  std::function<void(Attempt)> on_attempt = {};
};

struct Outcome {
  /// For each request, in the order of the entries. An entry that stops its worker has no rows in
  /// later requests.
  std::vector<std::vector<Row>> rows;
  /// The job's history, with this job's launches added.
  History history;
  /// The ceilings that it measured, by the keys of their units.
  std::map<std::string, double> ceilings;
  /// What the wrapper printed, and how it ended if not with status 0.
  std::string wrapper_output;
  std::string wrapper_ending;
};

/// Runs `job` in a worker process. When a variant crashes, hangs or trespasses, its row says so and
/// the request starts again without it. Throws InputError for a request that the worker refuses.
Outcome supervise(Job job, const Supervision& supervision = {});

/// For Job::measured_units. With no ceilings to add to, none is to be measured.
std::vector<std::string> measured_units(const Ceilings* ceilings);
void add_ceilings(const Outcome& outcome, Ceilings& ceilings);

/// The machine and its ceilings. The seed and the cache mode are left to fill in.
Context describe_machine();

}  // namespace ladder
