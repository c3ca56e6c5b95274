#include <utility>

#include "measure/meter.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

struct Transfer {
  void* to;
  const void* from;
  std::size_t bytes;
};

class TotalMeter : public Meter {
 public:
  explicit TotalMeter(const Fixture& fixture) : fixture_(fixture) {}

  bool applies(const Runner& runner) override {
    if (runner.arrays_on_card() && downloads_.empty()) plan_transfers(runner.arena->call());
    return runner.arrays_on_card();
  }

  void measure(const Runner& runner) override {
    const Stopwatch stopwatch;
    for (const auto& [to, from, bytes] : uploads_) runner.gpu->enqueue_copy(to, from, bytes);
    runner.launch();
    runner.wait();  // For other streams too.
    for (const auto& [to, from, bytes] : downloads_) runner.gpu->copy(to, from, bytes);
    times_.push_back(stopwatch.microseconds());
  }

  Samples collect(const Runner&, Row&) override {
    return {{"total_us", std::exchange(times_, {})}};
  }

 private:
  void plan_transfers(const Call& call) {
    const Arrays& inputs = fixture_.draw().instance.inputs;
    for (const Input& input : fixture_.problem().inputs) {
      if (input.fixed || !inputs.contains(input.name)) continue;
      const Array& array = inputs.at(input.name);
      const auto& slots = call.inputs.contains(input.name) ? call.inputs : call.outputs;
      uploads_.push_back({slots.at(input.name).data, array.data(), array.bytes()});
    }
    for (const auto& [name, array] : fixture_.host_outputs()) {
      // Or the first launch would pay for faulting the pages in.
      host_memory().fill(array.data(), std::byte{0}, array.bytes());
      downloads_.push_back({array.data(), call.outputs.at(name).data, array.bytes()});
    }
  }

  const Fixture& fixture_;
  std::vector<Transfer> uploads_;
  std::vector<Transfer> downloads_;
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<Meter> total_meter(const Fixture& fixture) {
  return std::make_unique<TotalMeter>(fixture);
}

}  // namespace ladder
