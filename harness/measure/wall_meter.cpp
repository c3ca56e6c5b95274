#include <algorithm>
#include <utility>

#include "measure/meter.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

class WallMeter : public Meter {
 public:
  void measure(const Runner& runner) override {
    const Stopwatch stopwatch;
    runner.complete();
    times_.push_back(std::max(stopwatch.microseconds(), 1e-3));  // A clock may be too coarse.
  }

  Samples collect(const Runner& runner, Row&) override {
    Samples samples;
    // A launch on host memory already runs from there to there.
    if (!runner.arrays_on_card()) samples["total_us"] = times_;
    samples["wall_us"] = std::exchange(times_, {});
    return samples;
  }

 private:
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<Meter> wall_meter(const Fixture&) { return std::make_unique<WallMeter>(); }

}  // namespace ladder
