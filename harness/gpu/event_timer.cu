#include <utility>

#include "gpu/timers.hpp"
#include "ladder/cuda.cuh"

namespace ladder {
namespace {

class EventTimer : public DeviceTimer {
 public:
  explicit EventTimer(Stream stream) : stream_(stream) {}

  std::string name() const override { return "events"; }

  void begin() override { check(cudaEventRecord(start_.get(), stream_)); }

  void end() override {
    check(cudaEventRecord(stop_.get(), stream_));
    check(cudaDeviceSynchronize());
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    samples_.push_back({Interval{.end_ns = static_cast<std::uint64_t>(milliseconds * 1e6)}});
  }

  std::vector<std::vector<Interval>> collect() override { return std::exchange(samples_, {}); }

 private:
  Stream stream_;
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  std::vector<std::vector<Interval>> samples_;
};

}  // namespace

std::unique_ptr<DeviceTimer> start_event_timer(Stream stream) {
  return std::make_unique<EventTimer>(stream);
}

}  // namespace ladder
