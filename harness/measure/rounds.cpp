#include "measure/rounds.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>

#include "measure/stopwatch.hpp"
#include "results/statistics.hpp"

namespace ladder {
namespace {

constexpr int kMostRounds = 16;
constexpr double kRowMicroseconds = 120'000;

/// The rounds that a series has had so far.
class Record {
 public:
  Record(const Series& series, const Effort& effort) : series_(series), effort_(effort) {}

  const std::string& name() const { return series_.name; }

  bool wants_round() const { return !dropped_ && rounds_ < rounds_wanted(); }

  /// One run of Google Benchmark, whose counters are the medians of the turn's samples.
  void run(benchmark::State& state) {
    while (state.KeepRunning()) {
      const Stopwatch stopwatch;
      Samples samples = turn();
      if (samples.empty() && !dropped_) samples = turn();  // The meter may know a better way now.
      // A turn counts once it ends warm, so a slow launch is its own warm-up.
      while (rounds_ == 0 && !dropped_ && stopwatch.microseconds() < kWarmUpMicroseconds) {
        samples = turn();
      }
      while (!dropped_ && falls_short(samples)) {
        Samples more = turn();
        if (!more.contains(series_.headline)) break;
        for (auto& [name, values] : more) {
          samples[name].insert(samples[name].end(), values.begin(), values.end());
        }
      }
      for (const auto& [name, values] : samples) {
        state.counters[name] = median(values);
        launches_[name] += std::ssize(values);
      }
      state.SetIterationTime(stopwatch.seconds());
    }
    ++rounds_;
  }

  void add(const benchmark::UserCounters& medians) {
    for (const auto& [name, value] : medians) {
      if (value > 0) medians_[name].push_back(value);
    }
  }

  Measurements summary() const {
    Measurements measurements;
    for (const auto& [name, medians] : medians_) {
      if (dropped_ || std::ssize(medians) < kLeastRounds) continue;
      measurements[name] = summarise(medians, launches_.at(name));
    }
    return measurements;
  }

 private:
  Samples turn() {
    const std::optional<Samples> samples = series_.turn();
    dropped_ = !samples;
    return samples.value_or(Samples{});
  }

  int rounds_wanted() const {
    if (effort_.rounds > 0) return std::max(kLeastRounds, effort_.rounds);
    if (medians_.empty()) return kLeastRounds;
    return rounds_for(std::max(series_.wall_us, median(medians_.begin()->second)));
  }

  bool falls_short(const Samples& samples) const {
    const auto found = samples.find(series_.headline);
    const double shortest = found == samples.end() ? 0 : std::ranges::min(found->second);
    if (shortest <= 0) return false;
    const double rounds = effort_.rounds > 0 ? 1 : rounds_for(shortest);
    const double launches = rounds * static_cast<double>(found->second.size());
    return launches < static_cast<double>(effort_.least_launches) ||
           launches * shortest * 1e-6 < effort_.least_seconds;
  }

  const Series& series_;
  const Effort& effort_;
  int rounds_ = 0;
  bool dropped_ = false;
  std::map<std::string, std::vector<double>> medians_;
  std::map<std::string, std::int64_t> launches_;
};

/// Google Benchmark's own reporters print, and its exit status says nothing; we only collect.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(const std::vector<Record*>& records) : records_(records) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) records_.at(run.family_index)->add(run.counters);
  }

 private:
  const std::vector<Record*>& records_;
};

void run_round(const std::vector<Record*>& records) {
  std::exception_ptr failure;
  for (Record* record : records) {
    const auto run = [&failure, record](benchmark::State& state) {
      try {
        if (!failure) return record->run(state);
      } catch (...) {
        failure = std::current_exception();
      }
      state.SkipWithError("a variant failed");
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): its registry owns the benchmark
    benchmark::RegisterBenchmark(record->name().c_str(), run)->UseManualTime()->Iterations(1);
  }
  Collector collector(records);
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

int rounds_for(double launch_microseconds) {
  return static_cast<int>(
      std::clamp<double>(kRowMicroseconds / launch_microseconds, kLeastRounds, kMostRounds));
}

std::vector<Measurements> run_rounds(const std::vector<Series>& series, const Effort& effort,
                                     Random& random) {
  std::vector<Record> records;
  records.reserve(series.size());
  std::vector<Record*> order;
  order.reserve(series.size());
  for (const Series& one : series) order.push_back(&records.emplace_back(one, effort));
  while (!order.empty()) {
    // Not std::shuffle, whose order differs between standard libraries.
    for (std::int64_t i = std::ssize(order) - 1; i > 0; --i) {
      std::swap(order[i], order[random.integer(0, i)]);
    }
    run_round(order);
    std::erase_if(order, [](const Record* record) { return !record->wants_round(); });
  }
  std::vector<Measurements> measurements(records.size());
  std::ranges::transform(records, measurements.begin(), &Record::summary);
  return measurements;
}

}  // namespace ladder
