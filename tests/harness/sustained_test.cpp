#include "measure/sustained.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "fake_gpu.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

/// Draws 300 W, and counts them as a real card does, every tenth of a second.
struct MeteredGpu : FakeGpu {
  MeteredGpu() : FakeGpu({}) {}

  std::optional<double> read_energy() override {
    return has_counter ? std::optional(30 * std::floor(10 * on.seconds())) : std::nullopt;
  }
  bool is_shared() override { return on.seconds() > shared_from; }

  Sustained sustained(double seconds) {
    // A launch ends on the next whole millisecond, or once the card is hot, the next but one.
    const auto launch = [&](Stream) {
      const double step = on.seconds() < 0.2 ? 1e3 : 2e3;
      for (const double end = step * (std::floor(on.microseconds() / step) + 1);
           on.microseconds() < end;)
        continue;
    };
    return sustain({.launcher = launch, .gpu = this}, 1e3, seconds, [] {});
  }

  bool has_counter = true;
  double shared_from = INFINITY;
  Stopwatch on;
};

TEST(Sustained, MeasuresOnceSettledBetweenTicksOfTheCounter) {
  const Measurements found = MeteredGpu().sustained(1).measurements;
  const double microseconds = found.at("sustained_us").median, watts = found.at("power_w").median;
  EXPECT_GE(microseconds, 1980);
  EXPECT_NEAR(watts, 300, 30);
  EXPECT_NEAR(found.at("energy_j").median, watts * microseconds / 1e6, 1e-9);
}

TEST(Sustained, GivesNoEnergyWithoutACounter) {
  MeteredGpu gpu;
  gpu.has_counter = false;
  const Sustained found = gpu.sustained(0.1);
  EXPECT_THAT(found.measurements, testing::ElementsAre(testing::Key("sustained_us")));
  EXPECT_THAT(found.remark, testing::HasSubstr("no energy"));
}

TEST(Sustained, GivesNothingIfTheCardIsOrBecomesShared) {
  for (const double from : {0.0, 0.3}) {
    MeteredGpu gpu;
    gpu.shared_from = from;
    const Sustained found = gpu.sustained(0.1);
    EXPECT_TRUE(found.measurements.empty());
    EXPECT_THAT(found.remark, testing::HasSubstr("shared"));
  }
}

}  // namespace
}  // namespace ladder
