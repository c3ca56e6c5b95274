// A job's variants on one case, inside a worker. The phases in phases.hpp take it from start to
// end.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/fixture.hpp"
#include "worker/channel.hpp"
#include "worker/process_state.hpp"

namespace ladder {

/// A variant with its knobs set, and what is known of it so far.
struct Candidate {
  const Entry* entry;
  const Variant* variant;
  Row row;
  /// The settings that it has made for itself.
  ProcessState state;
  /// Absent before it is prepared and once it is out.
  std::optional<Runner> runner = {};
  bool retired = false;
  /// The card would not launch it, or it raised an exception.
  bool refused = false;
  std::size_t launches = 0;
  /// The wall time of a launch, as well as it is known.
  double launch_us = INFINITY;
  /// Its timed turns, and those of them in which it waited for a core.
  int turns = 0;
  int contended_turns = 0;
};

class Trial {
 public:
  Trial(const Job& job, const Request& request, Instance instance, LazyGpu& gpu,
        const Channel& channel);

  /// It is not added to `candidates`.
  Candidate candidate_for(const Entry& entry) const;

  /// The candidates that are still in.
  std::vector<std::reference_wrapper<Candidate>> active();

  /// Runs the prepare phase and binds the launcher, or skips the row.
  void prepare(Candidate& candidate);

  /// Runs `launches` with the candidate's own settings, and blames it for whatever goes wrong. If
  /// it turns out wrong, it is retired and the result is false. Throws Trespass.
  bool take_turn(Candidate& candidate, FunctionRef<void()> launches);

  /// Within a turn: resets the outputs and the cache, runs `measure`, which launches once, and
  /// checks the outputs.
  void launch(Candidate& candidate, FunctionRef<void()> measure, bool checked = true);
  /// The same, on the wall clock, and behind a stall if there is one. Returns the microseconds.
  double launch(Candidate& candidate, std::optional<Stall> stall = {});

  /// Sends its row to the parent as final, and frees its memory.
  void retire(Candidate& candidate, Status status, std::string reason);

  const Job& job;
  const Request& request;
  const Problem& problem;
  LazyGpu& gpu;
  const Channel& channel;
  Fixture fixture;
  std::vector<Candidate> candidates;
  /// The timed one, and then the new ones.
  std::vector<Draw> draws;
  /// Starts the reason of a row that is found wrong, such as "in a timed launch, ".
  std::string circumstances;
  /// Whether the fixture holds the timed draw, whose errors are those that a row reports.
  bool on_timed_draw = true;
  Random random;
  /// A turn that takes longer has failed.
  double launch_limit_seconds;

 private:
  void enter(Candidate& candidate, const char* phase, double limit_seconds);
  void leave(Candidate& candidate, bool with_pool = false);
  void reset(Candidate& candidate);
  void check(Candidate& candidate, bool from_host_outputs);
  void skip(Candidate& candidate, const Unsupported& reason);
  void refuse(Candidate& candidate, std::string reason);
  /// Throws Trespass. Null stands for no arena.
  void require_undamaged(const Arena* arena) const;

  ProcessState defaults_;
  /// What all rows have in common.
  Row shared_;
};

}  // namespace ladder
