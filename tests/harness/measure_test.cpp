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

/// A series that reports `microseconds` and notes its turns.
Series constant(const std::string& name, double microseconds, std::string& turns) {
  return {name, [=](int count) { return std::vector<double>(count, microseconds); },
          [&turns, name](bool) {
            turns += name;
            return true;
          }};
}

TEST(Rounds, AreShuffledBySeedAndShortForSlowRows) {
  const auto run = [](std::uint64_t seed) {
    std::string turns;
    Random random(seed);
    const auto timings = run_rounds(
        {constant("a", 5, turns), constant("b", 7, turns), constant("c", 1e6, turns)}, random);
    EXPECT_EQ(timings[0].value().median, 5);
    EXPECT_EQ(timings[1].value().rounds.size(), 16);
    EXPECT_EQ(timings[2].value().samples, 3);
    return turns;
  };
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
}

TEST(Rounds, PassOnAVariantsException) {
  int calls = 0;
  const Series failing{
      "a", [](int count) { return std::vector<double>(count, 1); },
      [&](bool) { return ++calls < 3 ? true : throw std::domain_error("gave way"); }};
  Random random(1);
  EXPECT_THROW(run_rounds({failing}, random), std::domain_error);
}

TEST(Ceiling, NamesTheOneThatBinds) {
  const Context context{
      .l2_bytes = 50'000'000,
      .cache = "cold",
      .ceilings =
          Ceilings{.read = 3e12, .write = 2e12, .copy = 2.5e12, .fp32 = 6e13, .fp64 = 3e13}};
  const auto share = [&](double read, double written, double fp64, double microseconds) {
    Row row{.bytes_read = read, .bytes_written = written, .fp64_flops = fp64};
    row.device_us = Timing{microseconds};
    return share_of_ceiling(row, context).value();
  };
  EXPECT_STREQ(share(3e9, 1e7, 0, 2000).ceiling, "read");
  EXPECT_DOUBLE_EQ(share(3e9, 1e7, 0, 2000).fraction, 0.5);
  EXPECT_STREQ(share(1e9, 1e9, 0, 2000).ceiling, "copy");
  EXPECT_STREQ(share(1e9, 1e9, 1e12, 2000).ceiling, "FP64");
  EXPECT_TRUE(share(3e9, 0, 0, 900).implausible);
  EXPECT_FALSE(share(0, 4e7, 0, 10).implausible) << "the output can still be in L2";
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
