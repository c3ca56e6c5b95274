// Judging launches where their outputs are, and the meters, on a fake GPU.
#include "check/fixture.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fake_gpu.hpp"
#include "measure/meter.hpp"

namespace ladder {
namespace {

using testing::ElementsAre;

const Problem kCopy{.name = "copy",
                    .inputs = {{"x", {type_of<float>}, {3}}},
                    .outputs = {{"y", type_of<float>, {3}}}};

Draw draw_of(const std::vector<float>& values) {
  const Array x = Array::from(values, {3});
  return make_draw(kCopy, {{.inputs = {{"x", x}}}}, {{"y", x}});
}

/// A variant that copies `count` elements.
struct Bench {
  explicit Bench(FakeGpu::Script script = {})
      : gpu(std::make_unique<FakeGpu>(std::move(script))),
        fixture(kCopy, draw_of({1, 2, 3}).instance, gpu, kGuardBytes) {
    const auto bind = [this](const Call& call) {
      return [this, call](Stream) {
        std::copy_n(call.input<float>("x").data, count, call.output<float>("y").data);
      };
    };
    runner = fixture.bind({bind, {.place = Place::gpu}}, "");
    fixture.set_answers(draw_of({1, 2, 3}));
  }

  Accuracy launch() {
    runner.arena->reset_outputs(kPoisons.front());
    runner.launch();
    return fixture.judge(runner, [](FunctionRef<void()> judge) { judge(); });
  }

  /// The samples of some turns of one launch each.
  std::vector<double> device_times(int turns) {
    const std::unique_ptr<Meter> meter = device_meter(fixture);
    std::vector<double> times;
    for (int turn = 0; turn < turns && meter->applies(runner); ++turn) {
      meter->measure(runner);
      Samples samples = meter->collect(runner, row);
      std::ranges::copy(samples["device_us"], std::back_inserter(times));
    }
    return times;
  }

  int count = 3;
  LazyGpu gpu;
  Fixture fixture;
  Runner runner;
  Row row;
};

Interval kernel(std::uint64_t start_us, std::uint64_t end_us, std::int64_t blocks) {
  return {1000 * start_us, 1000 * end_us, {"k", "kernel"}, blocks};
}

TEST(Fixture, ComparesOnTheCardOnceForEachPatternOfBitsAndDraw) {
  Bench bench;
  const int& comparisons = dynamic_cast<FakeGpu&>(bench.gpu.get()).comparisons;
  EXPECT_TRUE(bench.launch().passed && bench.launch().passed);
  EXPECT_EQ(comparisons, 1);
  bench.fixture.load(draw_of({4, 5, 6}));
  EXPECT_TRUE(bench.launch().passed);
  bench.count = 2;
  EXPECT_EQ(bench.launch().comparison.detail, "y[2] is -nan, not 6");
  EXPECT_EQ(comparisons, 3);
}

TEST(Fixture, CallsAProblemsOwnCheckOnlyForOutputsThatDifferMoreThanThoseItPassed) {
  int calls = 0;
  Problem problem = kCopy;
  problem.compare = [&](const Instance&, const Arrays& outputs, const Arrays&) {
    ++calls;
    return Comparison{std::abs(outputs.at("y").view<float>()[2] - 3), 1e-4};
  };
  LazyGpu gpu(std::make_unique<FakeGpu>(nullptr));
  const Draw draw = draw_of({1, 2, 3});
  Fixture fixture(problem, draw.instance, gpu, kGuardBytes);
  const Runner runner =
      fixture.bind({[](const Call&) { return nullptr; }, {.place = Place::gpu}}, "");
  fixture.set_answers(draw);
  const auto passes = [&](float error) {
    std::ranges::copy(std::vector{1.0F, 2.0F, 3 + error},
                      runner.arena->call().output<float>("y").data);
    return fixture.judge(runner, [](FunctionRef<void()> judge) { judge(); }).passed;
  };
  for (const float error : {1e-5F, 0.0F, 2e-5F, -3e-5F, 3e-5F}) EXPECT_TRUE(passes(error));
  EXPECT_EQ(calls, 3);
  EXPECT_FALSE(passes(2e-4F));
  EXPECT_FALSE(passes(NAN));
}

TEST(Fixture, SeesOneGuardBandCopiedOntoAnother) {
  Bench bench;
  bench.count = 4;
  EXPECT_TRUE(bench.launch().passed);
  EXPECT_EQ(bench.runner.arena->find_damage(), "it wrote out of bounds, after output 'y'");
}

TEST(DeviceMeter, GivesNoTimeWithoutUsableRecords) {
  EXPECT_THAT(Bench().device_times(3), ElementsAre());
  EXPECT_THAT(Bench([](Tracing) { return std::nullopt; }).device_times(3), ElementsAre());
}

TEST(DeviceMeter, TracesManyBlocksInTheWayThatSlowsThemLeast) {
  const auto times = [](int serial_us, std::int64_t blocks) {
    return Bench([=](Tracing tracing) {
             return Timeline{kernel(0, tracing == Tracing::serial ? serial_us : 100, blocks)};
           })
        .device_times(4);
  };
  EXPECT_THAT(times(94, 1 << 20), ElementsAre(100, 94, 94, 94));
  EXPECT_THAT(times(102, 1 << 20), ElementsAre(100, 102, 100, 100));
  EXPECT_THAT(times(102, 100), ElementsAre(100, 100, 100, 100));
}

TEST(DeviceMeter, GoesBackToConcurrentTracingIfSerialHasNoRecords) {
  Bench bench([](Tracing tracing) {
    return tracing == Tracing::serial ? std::nullopt
                                      : std::optional(Timeline{kernel(0, 100, 1 << 20)});
  });
  EXPECT_THAT(bench.device_times(4), ElementsAre(100, 100, 100));
}

TEST(DeviceMeter, NeverSerialisesKernelsThatOverlap) {
  Bench bench([](Tracing tracing) {
    EXPECT_EQ(tracing, Tracing::concurrent);
    return Timeline{kernel(0, 60, 1 << 20), kernel(50, 100, 1 << 20)};
  });
  EXPECT_THAT(bench.device_times(3), ElementsAre(100, 100, 100));
  EXPECT_EQ(bench.row.launches, 2);
}

}  // namespace
}  // namespace ladder
