#pragma once

#include <optional>
#include <vector>

#include "check/stage.hpp"
#include "measure/clocks.hpp"
#include "measure/rounds.hpp"
#include "worker/channel.hpp"

namespace ladder {

/// A job's entries on one instance, inside a worker. Every row goes to the channel once it is
/// final.
class Trial {
 public:
  Trial(const Job& job, const Request& request, Instance instance, LazyGpu& gpu,
        const Channel& channel);

  void run();

 private:
  struct Contestant {
    const Entry* entry;
    const Variant* variant;
    Row row;
    double cost = 0;
    double fastest_us = INFINITY;
    std::vector<double> checked_us = {};
    /// The time spent on comparing the outputs of its timed launches.
    double judging_seconds = 0;
    /// Its turns at being timed, and those in which it waited for a core.
    int turns = 0;
    int contended_turns = 0;
    /// Absent before it is prepared and once it is out.
    std::optional<Runner> runner = {};
  };
  using Sampler = std::function<std::vector<double>(int count)>;

  void prepare(Contestant& contestant);
  void check(Contestant& contestant, const char* context);
  void compute_answers();
  void check_on_changed_inputs(Random& random);
  void time_a_few(Contestant& contestant, int launches);
  void take_pace(Contestant& contestant);
  /// Checks a newly prepared entry, and retires those that cannot win, which frees their memory.
  void screen(Contestant& newcomer);
  bool accept(Contestant& contestant, const Comparison& comparison, const char* context);
  void retire(Contestant& contestant, Status status, std::string reason);
  Series series(Contestant& contestant, const char* clock, Sampler sampler);
  void time_on_wall(Random& random);
  void time_from_host(Random& random);
  /// It is so slow that one launch serves as both its device sample and its last check.
  bool traced_once(const Contestant& contestant) const;
  /// Times either the entries that are traced once, or the others.
  void time_on_device(Random& random, bool once);
  void profile(const Contestant& contestant);
  std::vector<Contestant*> active();

  const Job& job_;
  const Problem& problem_;
  LazyGpu& gpu_;
  const Channel& channel_;
  Cache cache_;
  Stage stage_;
  std::vector<Contestant> contestants_;
  std::unique_ptr<DeviceTimer> timer_;
};

}  // namespace ladder
