#include <algorithm>
#include <optional>

#include "measure/meter.hpp"
#include "measure/timeline.hpp"

namespace ladder {
namespace {

/// With fewer blocks to a kernel, what they pay for concurrent tracing cannot come to serial's 2
/// µs.
constexpr std::int64_t kManyBlocks = 1 << 13;

/// Tracing can only add to a time, so of two ways the one that reads less is nearer the truth.
class TracingChoice {
 public:
  Tracing next() const {
    if (!serial_may_win_) return Tracing::concurrent;
    return serial_us_ < concurrent_us_ ? Tracing::serial : Tracing::concurrent;
  }

  /// Serial tracing has no records of some graphs.
  void lose() {
    if (next() == Tracing::serial) serial_us_ = INFINITY;
  }

  void learn(const Timeline& timeline) {
    const double busy = busy_microseconds(timeline);
    if (next() == Tracing::serial) {
      serial_us_ = serial_us_ == 0 ? busy : std::min(serial_us_, busy);
      return;
    }
    concurrent_us_ = std::min(concurrent_us_, busy);
    std::int64_t blocks = 0;
    for (const Interval& interval : timeline) blocks += interval.blocks;
    // Kernels that overlap might wait for one another for ever, if made to take turns.
    serial_may_win_ = !overlaps(timeline) && blocks >= kManyBlocks * std::ssize(timeline);
  }

 private:
  bool serial_may_win_ = false;
  double concurrent_us_ = INFINITY;
  /// Zero until it has been tried, so that it will be.
  double serial_us_ = 0;
};

class DeviceMeter : public Meter {
 public:
  bool applies(const Runner& runner) override {
    if (runner.gpu != nullptr && !tracer_) tracer_ = runner.gpu->start_tracer();
    return runner.gpu != nullptr && tracer_ != nullptr;
  }

  void measure(const Runner& runner) override {
    tracer_->begin(choices_[&runner].next());
    runner.launch();
    tracer_->end();
  }

  Samples collect(const Runner& runner, Row& row) override {
    std::vector<Timeline> launches = tracer_->collect();
    if (launches.empty()) {
      choices_[&runner].lose();
      return {};
    }
    std::vector<double> times(launches.size());
    std::ranges::transform(launches, times.begin(), busy_microseconds);

    const auto middle = launches.begin() + std::ssize(launches) / 2;
    std::ranges::nth_element(launches, middle, {}, busy_microseconds);
    choices_[&runner].learn(*middle);
    row.device_timer = "cupti";
    row.kernels = split_by_name(*middle);
    row.launches = count_kernels(*middle);
    return {{"device_us", times}};
  }

 private:
  std::unique_ptr<Tracer> tracer_;
  std::map<const Runner*, TracingChoice> choices_;
};

}  // namespace

std::unique_ptr<Meter> device_meter(const Fixture&) { return std::make_unique<DeviceMeter>(); }

}  // namespace ladder
