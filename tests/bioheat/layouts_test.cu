// The GPU methods in layouts that `best` picks only for large bodies, and past 2^31 voxels.
#include <gtest/gtest.h>

#include <cmath>

#include "check/solve.hpp"
#include "problems/bioheat/tissues.hpp"
#include "variants/bioheat/parts/solvers.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

using ladder::DeviceBuffer;

class BioheatLayouts : public testing::Test {
 protected:
  void SetUp() override {
    if (gpu_.find() == nullptr) GTEST_SKIP() << "no GPU";
    setup_.card = ladder::current_card();
  }

  Args shapes_of(int nx, int ny, int nz, std::int64_t steps) {
    const Grid grid{nx, ny, nz, nx};
    labels_.assign(grid.size(), 0);
    return {.grid = grid,
            .labels = labels_.data(),
            .tissues = tissues_.view<const double>(),
            .spacing = {1, 0.8, 1.3},
            .dt = 0.3,
            .steps = steps,
            .blood = 37};
  }

  /// One buffer serves as the start, the source and the sink. `hottest` follows the temperatures.
  static void launch(const Launcher& launcher, Args args, const float* input, float* output) {
    args.start = args.source = args.sink = input;
    args.temperature = output;
    args.hottest = output + args.grid.size();
    launcher(args, nullptr);
  }

  static std::vector<float> download(const float* first, std::int64_t count) {
    std::vector<float> host(count);
    ladder::check(cudaMemcpy(host.data(), first, count * sizeof(float), cudaMemcpyDeviceToHost));
    return host;
  }

  std::vector<float> on_cpu(const Args& shapes, const std::vector<float>& start) const {
    std::vector<float> output(start.size() + 1);
    launch(cpu_threads(shapes, setup_), shapes, start.data(), output.data());
    return output;
  }

  static void expect_close(const std::vector<float>& found, const float* expected) {
    for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 1e-4) << i;
  }

  const ladder::Array tissues_ = table_of(
      {{1000, 3600, 0.5, 20, false}, {1900, 1300, 0.2, 0, false}, {1000, 4000, 0.6, 0, true}});
  std::vector<std::uint8_t> labels_;
  ladder::LazyGpu gpu_;
  ladder::Setup setup_;
};

TEST_F(BioheatLayouts, EveryOrderOfTheAxesGivesTheSameTemperatures) {
  ladder::Random random(1);
  for (const Args& size :
       {Args{.grid = {70, 9, 37}, .steps = 7}, Args{.grid = {1, 36, 66}, .steps = 5},
        Args{.grid = {12, 35, 5}, .steps = 800}}) {
    const Args shapes = shapes_of(size.grid.nx, size.grid.ny, size.grid.nz, size.steps);
    std::vector<float> start(labels_.size());
    for (float& value : start) value = static_cast<float>(random.uniform(30, 40));
    for (std::uint8_t& label : labels_) label = random.integer(0, 40) / 20;
    const std::vector<float> expected = on_cpu(shapes, start);

    for (const AxisOrder& order : kAxisOrders) {
      SCOPED_TRACE(testing::PrintToString(order));
      const FusedOptions options{.trim = without_fixed_ends,
                                 .orientation = turned(shapes.grid, order)};
      std::vector<Launcher> launchers = {kernel_loop(shapes, setup_, options.orientation),
                                         direct_loads(shapes, setup_, options)};
      if (has_fused_steps(setup_.card)) {
        launchers.push_back(fused_steps(shapes, setup_, options));
      }
      if (has_tile_copies(setup_.card)) {
        launchers.push_back(tile_copies(shapes, setup_, options));
      }
      for (const Launcher& launcher : launchers) {
        const DeviceBuffer<float> input(start), output(std::vector<float>(expected.size(), NAN));
        launch(launcher, shapes, input.data(), output.data());
        expect_close(download(output.data(), output.size()), expected.data());
      }
    }
  }
}

/// A body at 0 °C, with one hot voxel in its last corner, ends in the same row as a small one.
TEST_F(BioheatLayouts, TheLastVoxelsOfOverTwoToThe31AreRight) {
  constexpr int kSide = 8, kSteps = 4;
  constexpr float kHot = 50;
  std::size_t free = 0, total = 0;
  ladder::check(cudaMemGetInfo(&free, &total));
  if (free < 56e9) GTEST_SKIP() << "it needs 56 GB of device memory";

  std::vector<float> start(kSide * kSide * kSide);
  start.back() = kHot;
  const std::vector<float> expected = on_cpu(shapes_of(kSide, kSide, kSide, kSteps), start);

  const Args shapes = shapes_of(1301, 1290, 1285, kSteps);
  const std::int64_t size = shapes.grid.size();
  const DeviceBuffer<float> input(size), output(size + 1);
  ladder::check(cudaMemset(input.data(), 0, input.bytes()));
  ladder::check(cudaMemcpy(input.data() + size - 1, &kHot, sizeof kHot, cudaMemcpyHostToDevice));
  for (const bool transposed : {false, true}) {
    ladder::check(cudaMemset(output.data(), 0xff, output.bytes()));
    const Launcher launcher = transposed
                                  ? kernel_loop(shapes, setup_, turned(shapes.grid, {2, 0, 1}))
                                  : quickest(methods(shapes, setup_), setup_);
    launch(launcher, shapes, input.data(), output.data());
    expect_close(download(output.data() + size - kSide, kSide + 1),
                 &expected[start.size() - kSide]);
  }
}

}  // namespace
}  // namespace bioheat
