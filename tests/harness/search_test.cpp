// The search, replayed on times that `tune` recorded for every setting of benchmarks/tuning.cu.
#include "tune/search.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "results/results_file.hpp"

namespace ladder {
namespace {

struct RecordedSpace {
  ChoiceGrid grid;
  /// Of the valid settings.
  std::map<ChoiceGrid::Index, double> microseconds;
  double fastest = INFINITY;
};

RecordedSpace recorded_space() {
  const std::vector<Attempt> attempts = read_results(LADDER_RECORDED_SPACE).searches.at(0).attempts;
  std::map<std::string, std::set<std::int64_t>> axes;
  for (const Attempt& attempt : attempts) {
    for (const auto& [name, value] : attempt.knobs) axes[name].insert(attempt.knobs.integer(name));
  }
  std::vector<int> lengths;
  lengths.reserve(axes.size());
  for (const auto& [name, values] : axes) lengths.push_back(static_cast<int>(values.size()));
  RecordedSpace space{ChoiceGrid(lengths), {}};
  for (const Attempt& attempt : attempts) {
    ChoiceGrid::Choices choices;
    for (const auto& [name, values] : axes) {
      choices.push_back(static_cast<int>(
          std::distance(values.begin(), values.find(attempt.knobs.integer(name)))));
    }
    const double us = attempt.ending == Ending::timed ? attempt.us : INFINITY;
    space.microseconds[space.grid.index(choices)] = us;
    space.fastest = std::min(space.fastest, us);
  }
  return space;
}

/// How far the best of a tenth of the settings is behind the best of all. Proposals run `ahead` of
/// their results, as they do while compiling.
double lag_after_a_tenth(const RecordedSpace& space, std::uint64_t seed, std::size_t ahead) {
  Search search(
      space.grid, [&](ChoiceGrid::Index index) { return space.microseconds.contains(index); },
      seed);
  std::deque<ChoiceGrid::Index> proposed;
  double fastest = INFINITY;
  for (std::size_t tried = 0; tried < space.microseconds.size() / 10; ++tried) {
    while (proposed.size() <= ahead) proposed.push_back(search.next().value());
    const double us = space.microseconds.at(proposed.front());
    search.learn(proposed.front(), us);
    proposed.pop_front();
    fastest = std::min(fastest, us);
  }
  return fastest / space.fastest - 1;
}

TEST(Search, ComesWithinTwoPercentAfterATenthAndBeatsChance) {
  const RecordedSpace space = recorded_space();
  ASSERT_GE(space.microseconds.size(), 5000);
  // On two cores, on sixteen, and on sixteen that outrun the card.
  for (const std::size_t ahead : {3, 45, 150}) {
    int near = 0;
    double guided = 0, blind = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      const double lag = lag_after_a_tenth(space, seed, ahead);
      near += lag <= 0.02 ? 1 : 0;
      guided += lag;
      // With no result in before the last proposal, the search is a random one.
      blind += lag_after_a_tenth(space, seed, space.microseconds.size() / 10);
    }
    EXPECT_GE(near, 9) << ahead << " ahead";
    EXPECT_LT(guided, blind / 2) << ahead << " ahead";
  }
}

TEST(Search, ProposesEveryValidSettingOnce) {
  const ChoiceGrid grid({5, 4, 6, 3});
  const auto allows = [](ChoiceGrid::Index index) { return index % 7 != 0; };
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Search search(grid, allows, seed);
    std::set<ChoiceGrid::Index> seen;
    while (const auto index = search.next()) {
      ASSERT_TRUE(allows(*index) && seen.insert(*index).second);
      search.learn(*index, *index % 11 == 0 ? INFINITY : static_cast<double>(*index % 13 + 1));
    }
    EXPECT_EQ(seen.size(), 308);
  }
}

}  // namespace
}  // namespace ladder
