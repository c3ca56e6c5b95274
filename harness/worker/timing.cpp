// The phases that time candidates.
#include <fmt/format.h>

#include "core/text.hpp"
#include "measure/contention.hpp"
#include "measure/rounds.hpp"
#include "measure/stopwatch.hpp"
#include "worker/phases.hpp"

namespace ladder {
namespace {

constexpr double kTurnMicroseconds = 1'000;
constexpr int kMostLaunchesPerTurn = 100;
/// A turn is contended if threads waited for a core for this much of it.
constexpr double kContendedShare = 0.1;
/// Tracing stretches a device time by far less than this.
constexpr double kEarlyReturnRatio = 1.5;

void record_sensors(const SensorReading& reading, Row& row) {
  if (reading.sm_mhz > 0) row.sm_mhz = std::min(row.sm_mhz.value_or(INT32_MAX), reading.sm_mhz);
  for (const std::string& reason : reading.throttling) {
    if (!contains(row.throttling, reason)) row.throttling.push_back(reason);
  }
}

std::optional<Samples> timed_turn(Trial& trial, Candidate& candidate, Meter& meter,
                                  ContentionWatch& watch) {
  const Runner& runner = candidate.runner.value();
  const Stopwatch stopwatch;
  Samples samples;
  const bool passed = trial.take_turn(candidate, [&] {
    try {
      int launches = 0;
      do {
        trial.launch(candidate, [&] { meter.measure(runner); });
      } while (++launches < kMostLaunchesPerTurn && stopwatch.microseconds() < kTurnMicroseconds);
    } catch (...) {
      meter.collect(runner, candidate.row);  // Or they would pass for the next candidate's.
      throw;
    }
    samples = meter.collect(runner, candidate.row);
  });
  if (!passed) return {};
  ++candidate.turns;
  if (watch.lap() > kContendedShare) ++candidate.contended_turns;
  if (runner.gpu != nullptr) record_sensors(runner.gpu->read_sensors(), candidate.row);
  return samples;
}

}  // namespace

void measure(Trial& trial, MakeMeter make_meter) {
  trial.channel.stage("timing");
  trial.circumstances = "in a timed launch, ";
  const std::unique_ptr<Meter> meter = make_meter(trial.fixture);
  ContentionWatch watch;
  std::vector<Candidate*> timed;
  std::vector<Series> series;
  for (Candidate& candidate : trial.active()) {
    if (!meter->applies(candidate.runner.value())) continue;
    timed.push_back(&candidate);
    const Timing* const wall = candidate.row.timing("wall");
    series.push_back({candidate.row.name,
                      [&] { return timed_turn(trial, candidate, *meter, watch); },
                      candidate.row.clock + "_us", wall != nullptr ? wall->median : 0});
  }
  std::vector<Measurements> measurements = run_rounds(series, trial.job.effort, trial.random);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    Candidate& candidate = *timed[i];
    if (!candidate.runner) continue;
    candidate.row.measurements.merge(measurements[i]);
    if (const Timing* wall = candidate.row.timing("wall")) candidate.launch_us = wall->median;
    std::erase(candidate.row.throttling, kBusyCpu);
    if (2 * candidate.contended_turns > candidate.turns)
      candidate.row.throttling.push_back(kBusyCpu);
  }
}

void measure_tensor_ceilings(Trial& trial) {
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    const auto uses = [&](const Candidate& c) {
      return c.runner->gpu != nullptr && c.row.flops.*unit.flops > 0;
    };
    if (contains(trial.job.measured_units, unit.key) || std::ranges::none_of(trial.active(), uses))
      continue;
    trial.channel.ceiling(unit.key, trial.gpu.get().measure_tensor_ceiling(unit.flops));
  }
}

void reject_early_returns(Trial& trial) {
  for (Candidate& candidate : trial.active()) {
    const Timing *wall = candidate.row.timing("wall"), *device = candidate.row.timing("device");
    if (device == nullptr || device->low < kEarlyReturnRatio * wall->high) continue;
    trial.retire(candidate, Status::wrong,
                 fmt::format("it returns after {:.3g} µs, but keeps the device busy for {:.3g} µs",
                             wall->median, device->median));
  }
}

}  // namespace ladder
