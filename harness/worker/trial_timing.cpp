// The part of a trial that times its entries, clock by clock.
#include "core/text.hpp"
#include "measure/contention.hpp"
#include "measure/stopwatch.hpp"
#include "results/statistics.hpp"
#include "worker/trial.hpp"

namespace ladder {
namespace {

/// From here on a launch hardly feels the cache or the loading of its code, so that its checked
/// launches serve as samples too.
constexpr double kVerySlowMicroseconds = 250'000;
/// From here on copies and launch hardly affect each other, so that their times can be added.
constexpr double kAdditiveMicroseconds = 5'000;

/// After this much, a variant whose outputs differ at every launch is compared in last rounds only.
constexpr double kJudgingSeconds = 0.05;

/// A turn is contended if threads waited for a core for this much of it.
constexpr double kContendedShare = 0.1;

void record_sensors(const SensorReading& reading, Row& row) {
  if (reading.sm_mhz > 0) row.sm_mhz = std::min(row.sm_mhz.value_or(INT32_MAX), reading.sm_mhz);
  for (const std::string& reason : reading.throttling) {
    if (!contains(row.throttling, reason)) row.throttling.push_back(reason);
  }
}

}  // namespace

Series Trial::series(Contestant& contestant, const char* clock, Sampler sampler) {
  const auto sample = [this, &contestant, sampler = std::move(sampler)](int count) {
    // Its series on another clock may have found it wrong.
    if (!contestant.runner) return std::vector<double>(count);
    channel_.enter(*contestant.entry, "launch", launch_limit_seconds(job_.budget_seconds));
    const double waited_before = microseconds_kept_waiting();
    const Stopwatch stopwatch;
    std::vector<double> samples = sampler(count);
    const double elapsed = stopwatch.microseconds();
    ++contestant.turns;
    if (microseconds_kept_waiting() - waited_before > kContendedShare * elapsed)
      ++contestant.contended_turns;
    return samples;
  };
  const auto after_round = [this, &contestant](bool last_round) {
    if (!contestant.runner) return false;
    channel_.enter(*contestant.entry, "check", INFINITY);
    if (Gpu* gpu = contestant.runner->gpu) record_sensors(gpu->read_sensors(), contestant.row);
    const Stopwatch stopwatch;
    const bool thorough = last_round || contestant.judging_seconds < kJudgingSeconds;
    const std::optional<Comparison> comparison = stage_.judge_timed(*contestant.runner, thorough);
    contestant.judging_seconds += stopwatch.seconds();
    channel_.leave();
    return !comparison || accept(contestant, *comparison, "in a timed launch, ");
  };
  return {contestant.row.name + "/" + clock, sample, after_round,
          contestant.fastest_us >= kSlowMicroseconds ? kSlowRounds : 0};
}

void Trial::time_on_wall(Random& random) {
  channel_.stage("timing, wall clock");
  for (Contestant* c : active()) {
    // Its only launch so far may have been slow from loading code.
    if (c->fastest_us >= kSlowMicroseconds) check(*c, "");
  }
  const std::vector<Contestant*> timed = active();
  std::vector<Series> all;
  for (Contestant* c : timed) {
    all.push_back(
        series(*c, "wall", [this, c](int n) { return time_wall(*c->runner, cache_, n); }));
    // One that returns when done is checked behind a stall, which is no part of its time.
    if (c->fastest_us < kVerySlowMicroseconds || c->runner->traits.returns_when_done) continue;
    all.back().earlier = c->checked_us;
    all.back().single_launches = kSlowRounds - static_cast<int>(c->checked_us.size());
  }
  const std::vector<std::optional<Timing>> timings = run_rounds(all, random);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    timed[i]->row.wall_us = timings[i];
    if (timings[i]) {
      timed[i]->fastest_us = timings[i]->median;
    } else if (timed[i]->runner) {
      retire(*timed[i], Status::failed, "its rounds gave no wall time");
    }
  }
}

void Trial::time_from_host(Random& random) {
  channel_.stage("timing, total clock");
  std::optional<Timing> copies;
  std::vector<Contestant*> timed;
  std::vector<Series> all;
  for (Contestant* c : active()) {
    // For those that work on host memory, the wall clock already runs from there to there.
    c->row.total_us = c->row.wall_us;
    if (c->runner->traits.place != Place::gpu) continue;
    if (!copies) {
      const auto sample = [&](int n) {
        return time_copies(*c->runner, cache_, n, problem_, stage_);
      };
      copies = run_rounds({{"copies", sample, [](bool) { return true; }}}, random).front();
    }
    const Timing sum = in_sequence(copies.value(), c->row.wall_us.value());
    if (c->row.clock != "total" && sum.median >= kAdditiveMicroseconds) {
      c->row.total_us = sum;
      continue;
    }
    timed.push_back(c);
    all.push_back(series(*c, "total", [this, c](int n) {
      return time_total(*c->runner, cache_, n, problem_, stage_);
    }));
  }
  const std::vector<std::optional<Timing>> timings = run_rounds(all, random);
  for (std::size_t i = 0; i < timed.size(); ++i) timed[i]->row.total_us = timings[i];
}

bool Trial::traced_once(const Contestant& contestant) const {
  const Row& row = contestant.row;
  return job_.task == Task::time && contestant.runner->gpu != nullptr && row.clock != "device" &&
         row.wall_us.value().median >= kVerySlowMicroseconds;
}

void Trial::time_on_device(Random& random, bool once) {
  std::vector<Contestant*> timed = active();
  std::erase_if(timed, [&](const Contestant* c) {
    return c->runner->gpu == nullptr || traced_once(*c) != once;
  });
  if (timed.empty()) return;
  channel_.stage("timing, device clock");
  if (!timer_) timer_ = gpu_.get().start_device_timer();
  std::vector<Series> all;
  all.reserve(timed.size());
  for (Contestant* c : timed) {
    all.push_back(series(*c, "device", [this, c](int n) {
      return time_device(*c->runner, cache_, n, *timer_, c->row.kernels);
    }));
    if (once) all.back().single_launches = 1;
  }
  const std::vector<std::optional<Timing>> timings = run_rounds(all, random);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    Row& row = timed[i]->row;
    row.device_us = timings[i];
    if (once && row.device_us) {
      row.device_us = with_spread_of(*row.device_us, row.wall_us.value());
    }
    row.device_timer = timer_->name();
    if (row.device_timer == "events") continue;
    row.launches = 0;
    for (const Activity& activity : row.kernels) {
      if (activity.kind == "kernel") *row.launches += activity.count;
    }
  }
}

}  // namespace ladder
