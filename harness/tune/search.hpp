#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_set>

#include "ladder/random.hpp"
#include "tune/surrogate.hpp"

namespace ladder {

/// The order in which to try settings: the promising ones first, and in the end all. It never lists
/// the space, and its proposals may run ahead of their results.
class Search {
 public:
  using Index = ChoiceGrid::Index;

  Search(ChoiceGrid grid, std::function<bool(Index)> allows, std::uint64_t seed);

  /// Nothing once all have been proposed, or if millions in a row are not allowed.
  std::optional<Index> next();
  /// Keeps a setting from being proposed. False if it has been, or is not allowed.
  bool claim(Index index);
  /// Infinite for a setting that failed.
  void learn(Index index, double microseconds);

 private:
  std::optional<Index> any_untried();
  std::optional<Index> promising_neighbour();
  void refit();

  ChoiceGrid grid_;
  std::function<bool(Index)> allows_;
  Random random_;
  std::unordered_set<Index> claimed_;
  /// From the fastest down.
  std::vector<std::pair<double, Index>> results_;
  Surrogate surrogate_;
  std::size_t fitted_results_ = 0;
  /// A walk that visits each index once, with a stride that has no factor in common with their
  /// number.
  Index position_, stride_, steps_ = 0;
};

}  // namespace ladder
