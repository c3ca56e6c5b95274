// Runs the kernels' threads one after another on the CPU, to test their indexing without a GPU.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "core/instance.hpp"
#include "core/registry.hpp"
#include "variants/teukolsky/parts/flat_tiles.hpp"
#include "variants/teukolsky/parts/point_loop.hpp"
#include "variants/teukolsky/parts/row_call.hpp"
#include "variants/teukolsky/parts/tiles.hpp"
#include "variants/teukolsky/parts/vector_exp.hpp"

namespace teukolsky {
namespace {

/// All ones is a NaN.
void poison(void* data, std::size_t bytes) { std::memset(data, 0xff, bytes); }

void expect_right_on_awkward_shapes(const std::function<void(const Args&)>& fill) {
  const ladder::Problem& problem = ladder::find_problem(Args::problem);
  std::vector<ladder::Parameters> shapes = problem.awkward_shapes;
  shapes.push_back({{"steps", 19}, {"nth", 11}, {"nr", 513}, {"grid", 600}});
  shapes.push_back({{"steps", 41}, {"nth", 13}, {"nr", 1}, {"grid", 1}});
  shapes.push_back({{"steps", 23}, {"nth", 30}, {"nr", 10}, {"grid", 10}});
  for (const ladder::Parameters& shape : shapes) {
    const ladder::Instance instance =
        ladder::make_instance({.problem = problem.name, .settings = ladder::to_settings(shape)});
    const ladder::Arrays outputs = make_outputs(problem, instance);
    poison(outputs.at("source").data(), outputs.at("source").bytes());
    fill(Args::bind(host_call(problem, instance, outputs)));
    const auto verdict = problem.compare(instance, outputs, problem.reference(instance));
    EXPECT_TRUE(verdict.passed()) << verdict.detail;
  }
}

template <int kAngles>
void run_tiles(const Args& args, int steps_per_tile) {
  const std::vector<Value> radial = radial_table(args);
  std::vector<Step<double>> steps(args.steps);
  std::vector<Value> field(args.points_per_step());
  const Tables tables{radial.data(), steps.data(), field.data()};
  for (std::int64_t entry = 0; entry < args.steps + args.points_per_step() + kTileRadii; ++entry) {
    fill_table_entry(args, tables, entry);
  }
  const Tiling<kAngles> tiling(args, steps_per_tile);
  for (unsigned tile = 0; tile < tiling.count; ++tile) {
    StagedRows<kAngles> staged;
    poison(&staged, sizeof(staged));
    for (int t = 0; t < kTileRadii; ++t)
      TileThread(args, tiling, tile, t).stage(args, tables, staged);
    for (int t = 0; t < kTileRadii; ++t)
      TileThread(args, tiling, tile, t).write(args, tables, staged);
  }
}

TEST(TeukolskyThreads, TilesCoverEveryPoint) {
  expect_right_on_awkward_shapes([](const Args& args) { run_tiles<8>(args, 1); });
  for (const int steps : {3, 4, kMaxTileSteps}) {
    expect_right_on_awkward_shapes([&](const Args& args) { run_tiles<4>(args, steps); });
  }
}

void run_flat_tiles(const Args& args, int steps_per_tile) {
  const std::vector<Value> radial = radial_table(args);
  std::vector<Step<double>> steps(args.steps);
  for (std::int64_t s = 0; s < args.steps; ++s) steps[s] = make_step(args.constants, args.orbit[s]);
  const Strips strips(args, steps_per_tile);
  ASSERT_LE(strips.per_block * sizeof(StagedStrip), 48U << 10);
  for (unsigned block = 0; block < ladder::ceil_div(strips.count * args.nr, strips.width);
       ++block) {
    std::vector<StagedStrip> staged(strips.per_block);
    poison(staged.data(), staged.size() * sizeof(StagedStrip));
    for (int t = 0; t < kFlatBlock; ++t)
      FlatThread(args, strips, block, t).stage(args, strips, steps.data(), staged.data());
    for (int t = 0; t < kFlatBlock; ++t)
      FlatThread(args, strips, block, t).write(args, strips, radial.data(), staged.data());
  }
}

TEST(TeukolskyThreads, FlatTilesCoverEveryPoint) {
  for (const int steps : {1, 4, kMaxStripSteps}) {
    expect_right_on_awkward_shapes([&](const Args& args) { run_flat_tiles(args, steps); });
  }
}

TEST(TeukolskyThreads, StridedLoopsCoverEveryPoint) {
  expect_right_on_awkward_shapes([](const Args& args) {
    constexpr int kThreads = 96;
    for (std::int64_t s = 0; s < args.steps; ++s) {
      const auto step = make_step(rounded<double>(args.constants), rounded<double>(args.orbit[s]));
      for (int thread = 0; thread < kThreads; ++thread)
        fill_points(args, step, s, thread, kThreads);
    }
  });
}

TEST(TeukolskyThreads, WholeAndHoistedRowsAreRight) {
  for (const bool hoisted : {false, true}) {
    expect_right_on_awkward_shapes([&](const Args& args) {
      const std::vector<Value> radial = radial_table(args);
      for_each_row(args, [&](const RowCall& row, Value* out) {
        const HoistedRow shared = hoist(row, args.r.data, radial.data());
        for (std::int64_t i = 0; i < row.count; ++i) {
          out[i] = hoisted ? shared.at(i) : whole_expression(row, args.r[row.first + i]);
        }
      });
    });
  }
}

TEST(TeukolskyThreads, EightLanesOfTermsAddUp) {
  expect_right_on_awkward_shapes([](const Args& args) {
    for_each_row(args, [&](const RowCall& row, Value* out) {
      const Step<double> step = make_step(row.constants, row.particle);
      for (std::int64_t i = 0; i < row.count; ++i) {
        const double r = args.r[row.first + i];
        Value sum{};
        for (int lane = 0; lane < 8; ++lane) sum += one_term(row, step, r, lane);
        out[i] = field_factor(row.constants, r, row.th) * sum;
      }
    });
  });
}

TEST(TeukolskyThreads, VectorExpIsGoodToRounding) {
  ladder::Random random(1);
  for (int i = 0; i < 10'000; ++i) {
    const double x = random.uniform(-700, 700);
    ASSERT_NEAR(VectorExp{}(x) / std::exp(x), 1, 1e-15) << x;
  }
}

}  // namespace
}  // namespace teukolsky
