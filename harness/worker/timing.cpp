// The phases that time candidates.
#include <fmt/format.h>

#include <thread>

#include "core/text.hpp"
#include "measure/contention.hpp"
#include "measure/rounds.hpp"
#include "measure/stopwatch.hpp"
#include "measure/sustained.hpp"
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

/// They are of one launch, and the device time is the median of many.
void scale_kernels_to_device_time(Row& row) {
  double sum = 0;
  for (const Activity& activity : row.kernels) sum += activity.us;
  const Timing* const device = row.timing("device");
  if (device == nullptr || sum <= 0) return;
  for (Activity& activity : row.kernels) activity.us *= device->median / sum;
}

/// Or the next phase would find it slowed.
void let_clock_recover(Gpu& gpu, int usual_mhz) {
  const Stopwatch stopwatch;
  while (stopwatch.seconds() < 1 && gpu.read_sensors().sm_mhz < usual_mhz)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

std::optional<Samples> timed_turn(Trial& trial, Candidate& candidate, Meter& meter,
                                  ContentionWatch& watch) {
  const Runner& runner = candidate.runner.value();
  const auto launch = [&] { trial.launch(candidate, [&] { meter.measure(runner); }); };
  Samples samples;
  const bool passed = trial.take_turn(candidate, [&] {
    try {
      const Stopwatch first;
      launch();
      if (first.microseconds() < kWarmUpMicroseconds) {
        const Stopwatch rest;
        for (int i = 0; i < kMostLaunchesPerTurn && rest.microseconds() < kTurnMicroseconds; ++i)
          launch();
      }
    } catch (...) {
      meter.collect(runner, candidate.row);  // Or they would pass for the next candidate's.
      throw;
    }
    samples = meter.collect(runner, candidate.row);
  });
  if (!passed) return {};
  // The first launch finds the host's caches as another variant left them.
  for (auto& [name, values] : samples) {
    if (values.size() > 1) values.erase(values.begin());
  }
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
    scale_kernels_to_device_time(candidate.row);
    std::erase(candidate.row.throttling, kBusyCpu);
    if (2 * candidate.contended_turns > candidate.turns)
      candidate.row.throttling.push_back(kBusyCpu);
  }
}

void measure_sustained_if_asked(Trial& trial) {
  const double seconds = trial.job.effort.sustained_seconds;
  if (seconds == 0) return;
  trial.circumstances = "after launches back to back, ";
  // Such an output is restored only before the first launch, so the last has no known answer.
  const bool in_place = std::ranges::any_of(trial.problem.outputs, &Output::in_place);
  int usual_mhz = 0;
  for (Candidate& candidate : trial.active()) {
    if (candidate.runner.value().gpu == nullptr) continue;
    usual_mhz = std::max(usual_mhz, candidate.row.sm_mhz.value_or(0));
    Sustained sustained;
    const auto launches = [&] {
      sustained = sustain(*candidate.runner, candidate.launch_us, seconds,
                          [&] { trial.channel.stage("under sustained load"); });
    };
    if (!trial.take_turn(candidate, [&] { trial.launch(candidate, launches, !in_place); }))
      continue;
    const bool is_unrestored = in_place && sustained.remark.empty();
    candidate.row.sustained_remark =
        is_unrestored ? "each launch works in place on what the last one left, and so is unchecked"
                      : sustained.remark;
    candidate.row.measurements.merge(sustained.measurements);
  }
  if (usual_mhz > 0) let_clock_recover(trial.gpu.get(), usual_mhz);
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
