// Past 2^31 points, the variants that `best` picks from are right.
#include <gtest/gtest.h>

#include "core/instance.hpp"
#include "core/registry.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

using ladder::DeviceBuffer;

void expect_right(std::int64_t steps, std::int64_t nth, std::int64_t nr) {
  std::size_t free_bytes = 0, all_bytes = 0;
  if (cudaMemGetInfo(&free_bytes, &all_bytes) != cudaSuccess || free_bytes < std::size_t{40}
                                                                                 << 30) {
    GTEST_SKIP() << "no GPU with 40 GiB free";
  }
  const ladder::Parameters shape = {{"steps", steps}, {"nth", nth}, {"nr", nr}};
  const ladder::Instance instance =
      ladder::make_instance({.problem = Args::problem, .settings = ladder::to_settings(shape)});
  const auto input = [&](const char* name) {
    return instance.inputs.at(name).view<const double>();
  };
  const DeviceBuffer<double> orbit(input("orbit")), r(input("r")), th(input("th"));
  const DeviceBuffer<Value> source(steps * nth * nr);
  ASSERT_GT(source.size(), INT32_MAX);

  const Args shapes = Args::bind(shapes_call(ladder::find_problem(Args::problem), instance));
  Args args = shapes;
  args.orbit = reinterpret_cast<const Particle<double>*>(orbit.data());
  args.r.data = r.data();
  args.th = th.data();
  args.source = source.data();
  const auto* particles = reinterpret_cast<const Particle<double>*>(input("orbit").data);

  for (const Launcher& launcher :
       {flat_tiles(shapes), kernel_loop(shapes, ladder::current_card())}) {
    ladder::check(cudaMemset(source.data(), 0xff, source.bytes()));
    launcher(args, nullptr);
    constexpr int kSamples = 500;
    for (int sample = 0; sample <= kSamples; ++sample) {
      const std::int64_t i = sample * (source.size() - 1) / kSamples;
      Value value{};
      ladder::check(cudaMemcpy(&value, source.data() + i, sizeof(value), cudaMemcpyDeviceToHost));
      const Value exact =
          source_at(args.constants, make_step(args.constants, particles[i / (nth * nr)]),
                    input("r")[i % nr], input("th")[i / nr % nth]);
      const double miss = std::hypot(value.re - exact.re, value.im - exact.im);
      ASSERT_LE(miss, 1e-8 * std::hypot(exact.re, exact.im) + 1e-280) << "at " << i;
    }
  }
}

TEST(TeukolskyLimits, ManyStepsAreRight) { expect_right(20'011, 331, 337); }

TEST(TeukolskyLimits, OneHugeStepIsRight) { expect_right(1, 46'511, 46'523); }

}  // namespace
}  // namespace teukolsky
