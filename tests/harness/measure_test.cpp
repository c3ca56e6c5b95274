#include <gtest/gtest.h>

#include <algorithm>

#include "measure/budget.hpp"
#include "measure/rounds.hpp"
#include "measure/timeline.hpp"
#include "report/ceiling.hpp"
#include "report/cells.hpp"

namespace ladder {
namespace {

TEST(Timeline, CountsOverlapsOnceAndGapsNever) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Interval> intervals(random.integer(0, 8));
    std::vector<bool> busy(200);
    for (Interval& interval : intervals) {
      interval.start_ns = random.integer(0, 150);
      interval.end_ns = interval.start_ns + random.integer(0, 40);
      for (auto ns = interval.start_ns; ns < interval.end_ns; ++ns) busy[ns] = true;
    }
    EXPECT_DOUBLE_EQ(busy_microseconds(intervals),
                     static_cast<double>(std::count(busy.begin(), busy.end(), true)) / 1e3);
    double split = 0;
    for (const Activity& activity : split_by_name(intervals)) split += activity.us;
    EXPECT_NEAR(split, busy_microseconds(intervals), 1e-9);
  }
}

TEST(Timeline, SplitsByName) {
  const std::vector<Activity> split = split_by_name({{0, 1000, {"a", "kernel"}},
                                                     {1000, 4000, {"upload", "copy"}},
                                                     {5000, 7000, {"a", "kernel"}}});
  ASSERT_EQ(split.size(), 2);
  EXPECT_EQ(split[0].count, 2);
  EXPECT_EQ(split[0].us, 3);
  EXPECT_EQ(split[1].name, "upload");
}

TEST(Budget, ScalesTheNearestSmallerCase) {
  const std::vector<Pace> history = {{10, 1030}, {100, 2030}, {1e6, 1e9}};
  EXPECT_DOUBLE_EQ(predict_seconds(history, 1000), 0.02);
  EXPECT_EQ(predict_seconds(history, 5), 0);
  EXPECT_EQ(predict_seconds({{1, 12}}, 1e12), 0) << "launch latency does not grow";
}

TEST(Budget, KeepsAShortHistoryOfALongSweep) {
  std::vector<Pace> history;
  for (int cost = 1; cost < 10'000; ++cost) remember(history, {1.0 * cost, 30.0 + cost});
  EXPECT_EQ(history.size(), 14);
  EXPECT_DOUBLE_EQ(predict_seconds(history, 1e6), 1);
}

/// A series whose launches take `microseconds`, and that notes each turn that follows another's.
Series constant(const std::string& name, double microseconds, std::string& turns) {
  return {name,
          [&turns, name, microseconds] {
            if (!turns.ends_with(name)) turns += name;
            return Samples{{"wall_us", {microseconds}}};
          },
          "wall_us"};
}

TEST(Rounds, FollowOneFormulaAndAreShuffledBySeed) {
  const auto run = [](std::uint64_t seed) {
    std::string turns;
    Random random(seed);
    const std::vector<Measurements> all =
        run_rounds({constant("a", 5, turns), constant("b", 2e4, turns), constant("c", 1e6, turns)},
                   {}, random);
    EXPECT_EQ(all[0].at("wall_us").median, 5);
    EXPECT_EQ(all[0].at("wall_us").rounds.size(), 16);
    EXPECT_EQ(all[1].at("wall_us").rounds.size(), 6);
    EXPECT_EQ(all[2].at("wall_us").samples, 3);
    return turns;
  };
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
}

TEST(Rounds, TakeTheEffortThatIsAskedFor) {
  const auto timing = [](const Effort& effort) {
    std::string turns;
    Random random(1);
    return run_rounds({constant("a", 1000, turns)}, effort, random).front().at("wall_us");
  };
  EXPECT_EQ(timing({.rounds = 40}).rounds.size(), 40);
  EXPECT_EQ(timing({.rounds = 1}).rounds.size(), 3);
  EXPECT_EQ(timing({.least_launches = 160}).samples, 160);
  EXPECT_EQ(timing({.rounds = 4, .least_seconds = 0.0495}).samples, 200);
}

TEST(Rounds, GiveNothingToASeriesThatDropsOutOrReadsZero) {
  std::string turns;
  const Series zero = constant("zero", 0, turns), steady = constant("steady", 1, turns);
  const Series dropping{"dropping", [&]() -> std::optional<Samples> {
                          if (std::ranges::count(turns, 'y') > 4) return {};
                          return constant("dropping", 1, turns).turn();
                        }};
  Random random(1);
  const std::vector<Measurements> all = run_rounds({zero, dropping, steady}, {}, random);
  EXPECT_TRUE(all[0].empty() && all[1].empty());
  EXPECT_EQ(all[2].size(), 1);
}

TEST(Rounds, PassOnAVariantsException) {
  const Series failing{"a", []() -> Samples { throw std::domain_error("gave way"); }};
  Random random(1);
  EXPECT_THROW(run_rounds({failing}, {}, random), std::domain_error);
}

TEST(Ceiling, NamesTheOneThatBinds) {
  const Context context{
      .l2_bytes = 50'000'000,
      .cache = "cold",
      .ceilings =
          Ceilings{.read = 3e12, .write = 2e12, .copy = 2.5e12, .flops = {6e13, 3e13, 12e13}}};
  const auto share = [&](double read, double written, Flops flops, double microseconds) {
    Row row{.bytes_read = read, .bytes_written = written, .flops = flops};
    row.measurements["device_us"] = Timing{microseconds};
    return share_of_ceiling(row, context).value();
  };
  EXPECT_STREQ(share(3e9, 1e7, {}, 2000).ceiling, "read");
  EXPECT_DOUBLE_EQ(share(3e9, 1e7, {}, 2000).fraction, 0.5);
  EXPECT_STREQ(share(1e9, 1e9, {}, 2000).ceiling, "copy");
  EXPECT_STREQ(share(1e9, 1e9, {.fp64 = 1e12}, 2000).ceiling, "FP64");
  EXPECT_DOUBLE_EQ(share(0, 0, {.fp16 = 6e13}, 1e6).fraction, 0.5);
  EXPECT_STREQ(share(0, 0, {.fp32 = 1e14}, 1e6).ceiling, "FP16");
  EXPECT_TRUE(share(0, 0, {.fp32 = 2e14}, 1e6).implausible);
  EXPECT_TRUE(share(3e9, 0, {}, 900).implausible);
  EXPECT_FALSE(share(0, 4e7, {}, 10).implausible) << "the output can still be in L2";
}

TEST(Cells, DigitsFollowTheUncertainty) {
  EXPECT_EQ(with_uncertainty(12.3456, 12.0, 12.5).text(), "12.3 ± 0.4");
  EXPECT_EQ(with_uncertainty(12.3456, 12.33, 12.35).text(), "12.346 ± 0.016");
  EXPECT_EQ(with_uncertainty(604321, 602000, 605000).text(), "604000 ± 3000");
  EXPECT_EQ(with_uncertainty(0.864, 0.864, 0.864).text(), "0.86400 ± 0.00009");
  EXPECT_EQ(with_uncertainty(2.2, 1, 90).text(), "2.2 (1.0 to 90)");
  EXPECT_EQ(with_prefix(999.7e9).text(), "1.00 T");
}

}  // namespace
}  // namespace ladder
