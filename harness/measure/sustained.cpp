#include "measure/sustained.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "measure/stopwatch.hpp"
#include "results/statistics.hpp"

namespace ladder {
namespace {

/// The host waits for the card after so long, which leaves it idle for about a thousandth of the
/// time.
constexpr double kBatchMicroseconds = 10'000;
/// The pace has settled once two such windows agree, and in any case after the longest wait.
constexpr double kWindowSeconds = 0.3, kSettledRatio = 1.01, kLongestWaitSeconds = 0.9;
constexpr int kRounds = 4;

/// A quantity that adds up, such as launches or joules, at some instants.
class Tally {
 public:
  void add(double seconds, double amount) { points_.push_back({seconds, amount}); }
  std::int64_t size() const { return std::ssize(points_); }
  double seconds_at(std::int64_t point) const { return points_[point].seconds; }
  void drop_before(double seconds) {
    std::erase_if(points_, [&](const Point& point) { return point.seconds < seconds; });
  }

  double rate(double from, double to) const { return (at(to) - at(from)) / (to - from); }

 private:
  struct Point {
    double seconds, amount;
  };

  double at(double seconds) const {
    const auto after = std::ranges::lower_bound(points_.begin() + 1, points_.end() - 1, seconds, {},
                                                &Point::seconds);
    const Point& before = after[-1];
    return std::lerp(before.amount, after->amount,
                     (seconds - before.seconds) / (after->seconds - before.seconds));
  }

  std::vector<Point> points_;
};

/// The energy counter moves only every tenth of a second, so it is known at the instants when it
/// does. Reading it takes milliseconds, which the thread that launches does not have.
class SensorLog {
 public:
  SensorLog(Gpu& gpu, const Stopwatch& stopwatch)
      : thread_([this, &gpu, &stopwatch](const std::stop_token& stop) {
          for (std::optional<double> last; !stop.stop_requested();) {
            const std::optional<double> now = gpu.read_energy();
            if (last && now > last) joules_.add(stopwatch.seconds(), now.value_or(0));
            if (!last || now > last) megahertz_ = gpu.read_sensors().sm_mhz;
            last = now;
            std::this_thread::sleep_for(std::chrono::microseconds(200));
          }
        }) {}

  int megahertz() const { return megahertz_; }

  Tally finish() {
    thread_ = {};
    return joules_;
  }

 private:
  Tally joules_;
  std::atomic<int> megahertz_ = 0;
  std::jthread thread_;
};

/// The estimate is that of the whole time, since a short round of a coarse sensor scatters.
template <class Figure>
Timing over_rounds(const std::vector<double>& edges, std::int64_t launches, const Figure& figure) {
  std::vector<double> rounds;
  for (std::size_t i = 1; i < edges.size(); ++i) rounds.push_back(figure(edges[i - 1], edges[i]));
  return summarise_around(figure(edges.front(), edges.back()), rounds, launches);
}

}  // namespace

Sustained sustain(const Runner& runner, double launch_us, double seconds,
                  FunctionRef<void()> alive) {
  Gpu& gpu = *runner.gpu;
  Sustained shared{.remark = "no sustained figures, since the card is shared"};
  if (gpu.is_shared()) {
    runner.complete();
    return shared;
  }

  const Stopwatch stopwatch;
  SensorLog log(gpu, stopwatch);
  Tally launches, cycles;
  launches.add(0, 0);
  cycles.add(0, 0);
  std::int64_t count = 0;
  double now = 0, megacycles = 0;
  const auto go_on_until = [&](double end) {
    while (now < end) {
      const auto batch = static_cast<std::int64_t>(std::ceil(kBatchMicroseconds / launch_us));
      for (std::int64_t i = 0; i < batch; ++i) runner.launch();
      runner.wait();
      const double took = stopwatch.seconds() - now;
      launch_us = 1e6 * took / static_cast<double>(batch);
      launches.add(now += took, static_cast<double>(count += batch));
      cycles.add(now, megacycles += took * log.megahertz());
      alive();
    }
  };
  go_on_until(2 * kWindowSeconds);
  const auto drift = [&] {
    const double middle = now - kWindowSeconds;
    return std::abs(
        std::log(launches.rate(middle, now) / launches.rate(middle - kWindowSeconds, middle)));
  };
  while (now < kLongestWaitSeconds && drift() > std::log(kSettledRatio)) go_on_until(now + 0.05);
  const double settled = now;
  const std::int64_t unsettled = count;
  go_on_until(settled + seconds);
  Tally joules = log.finish();
  if (gpu.is_shared()) return shared;

  joules.drop_before(settled);
  const bool has_energy = joules.size() > kRounds;
  std::vector<double> edges;
  for (int i = 0; i <= kRounds; ++i) {
    edges.push_back(has_energy ? joules.seconds_at(i * (joules.size() - 1) / kRounds)
                               : std::lerp(settled, now, 1.0 * i / kRounds));
  }
  Sustained result{
      .remark = has_energy ? "" : "no energy, since the driver does not count it on this card"};
  const auto add = [&](const char* name, const auto& figure) {
    result.measurements[name] = over_rounds(edges, count - unsettled, figure);
  };
  add("sustained_us", [&](double from, double to) { return 1e6 / launches.rate(from, to); });
  if (cycles.rate(edges[0], edges[1]) > 0 && log.megahertz() > 0)
    add("sustained_mhz", [&](double from, double to) { return cycles.rate(from, to); });
  if (!has_energy) return result;
  add("power_w", [&](double from, double to) { return joules.rate(from, to); });
  add("energy_j",
      [&](double from, double to) { return joules.rate(from, to) / launches.rate(from, to); });
  return result;
}

}  // namespace ladder
