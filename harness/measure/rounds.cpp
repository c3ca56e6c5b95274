#include "measure/rounds.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <numeric>

#include "measure/stopwatch.hpp"
#include "results/statistics.hpp"

namespace ladder {
namespace {

constexpr int kRounds = 16;
/// For a launch that takes longer than a turn should.
constexpr int kLongRounds = 10;

constexpr double kWarmUpMicroseconds = 10'000;
constexpr double kTurnMicroseconds = 3'000;
constexpr int kMostSamplesPerTurn = 100;
constexpr const char* kMedianCounter = "median_us";

struct Progress {
  int samples_per_turn = 1;
  int rounds = kSlowRounds;
  std::vector<double> medians;
  bool dropped = false;
};

/// Launches for a while, and from that sizes the turns.
Progress warm_up(const Series& series) {
  if (series.single_launches > 0)
    return {.rounds = series.single_launches, .medians = series.earlier};
  const Stopwatch stopwatch;
  double fastest = INFINITY, cheapest = INFINITY;
  // Twice at least, because a first launch may pay for loading code.
  for (int batch = 1; batch <= 2 || stopwatch.microseconds() < kWarmUpMicroseconds; ++batch) {
    const int count = cheapest < kTurnMicroseconds / 4 ? 4 : 1;
    const Stopwatch cost;
    fastest = std::min(fastest, std::ranges::min(series.sample(count)));
    cheapest = std::min(cheapest, cost.microseconds() / count);
  }
  if (fastest >= kSlowMicroseconds) return {};
  const double fitting = std::clamp<double>(kTurnMicroseconds / cheapest, 1, kMostSamplesPerTurn);
  return {.samples_per_turn = static_cast<int>(fitting),
          .rounds = fastest > kTurnMicroseconds ? kLongRounds : kRounds};
}

/// Google Benchmark's own reporters print, and its exit status says nothing; we only collect.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(std::map<std::string, Progress*> by_name) : by_name_(std::move(by_name)) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const auto median = run.counters.find(kMedianCounter);
      if (median == run.counters.end()) continue;
      by_name_.at(run.run_name.function_name)->medians.push_back(median->second);
    }
  }

 private:
  std::map<std::string, Progress*> by_name_;
};

void take_turn(benchmark::State& state, const Series& series, Progress& progress, bool last_round) {
  while (state.KeepRunningBatch(progress.samples_per_turn)) {
    const std::vector<double> samples = series.sample(progress.samples_per_turn);
    for (const double microseconds : samples) state.SetIterationTime(microseconds * 1e-6);
    state.counters[kMedianCounter] = median(samples);
  }
  progress.dropped = !series.after_round(last_round);
}

void run_round(const std::vector<Series>& series, std::vector<Progress>& progress,
               const std::vector<std::size_t>& order, int round) {
  std::exception_ptr failure;
  std::map<std::string, Progress*> by_name;
  for (const std::size_t i : order) {
    if (progress[i].dropped || round >= progress[i].rounds) continue;
    const auto turn = [&, i](benchmark::State& state) {
      try {
        if (!failure)
          return take_turn(state, series[i], progress[i], round + 1 == progress[i].rounds);
      } catch (...) {
        failure = std::current_exception();
      }
      state.SkipWithError("a variant failed");
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): its registry owns the benchmark
    benchmark::RegisterBenchmark(series[i].name.c_str(), turn)
        ->UseManualTime()
        ->Iterations(progress[i].samples_per_turn)
        ->Repetitions(1);
    by_name[series[i].name] = &progress[i];
  }
  if (by_name.empty()) return;
  Collector collector(by_name);
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

std::vector<std::optional<Timing>> run_rounds(const std::vector<Series>& series, Random& random) {
  std::vector<Progress> progress(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    progress[i] = warm_up(series[i]);
    progress[i].dropped = series[i].single_launches == 0 && !series[i].after_round(false);
  }

  std::vector<std::size_t> order(series.size());
  std::iota(order.begin(), order.end(), 0);
  for (int round = 0; round < kRounds; ++round) {
    // Not std::shuffle, whose order differs between standard libraries.
    for (std::int64_t i = std::ssize(order) - 1; i > 0; --i) {
      std::swap(order[i], order[random.integer(0, i)]);
    }
    run_round(series, progress, order, round);
  }

  std::vector<std::optional<Timing>> timings(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    std::vector<double>& medians = progress[i].medians;
    if (progress[i].dropped || medians.empty() || std::ranges::min(medians) <= 0) continue;

    timings[i] = summarise(medians, std::ssize(medians) * progress[i].samples_per_turn);
  }
  return timings;
}

}  // namespace ladder
