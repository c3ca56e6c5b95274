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

/// The machine and its ceilings. The seed and the cache mode are left to fill in.
Context describe_machine();

}  // namespace ladder
