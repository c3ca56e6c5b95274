#include "tune/search.hpp"

#include <algorithm>
#include <numeric>

namespace ladder {
namespace {

/// Until there are this many results, and then for this share of proposals, the choice is blind.
constexpr std::size_t kBlindResults = 16;
constexpr double kBlindShare = 0.1;
/// A proposal is the best predicted of so many untried neighbours of fast settings.
constexpr int kNeighbours = 24;
constexpr int kMostDraws = 400;

}  // namespace

Search::Search(ChoiceGrid grid, std::function<bool(Index)> allows, std::uint64_t seed)
    : grid_(std::move(grid)),
      allows_(std::move(allows)),
      random_(seed),
      position_(random_.bits() % grid_.size()),
      stride_(static_cast<Index>(random_.uniform(0.3, 0.7) * static_cast<double>(grid_.size()))) {
  while (std::gcd(stride_, grid_.size()) != 1) ++stride_;
}

bool Search::claim(Index index) { return allows_(index) && claimed_.insert(index).second; }

void Search::learn(Index index, double microseconds) {
  claimed_.insert(index);
  const std::pair result(microseconds, index);
  results_.insert(std::ranges::upper_bound(results_, result), result);
}

std::optional<Search::Index> Search::next() {
  if (results_.size() >= kBlindResults && random_.uniform() >= kBlindShare) {
    if (const auto neighbour = promising_neighbour()) return neighbour;
  }
  return any_untried();
}

std::optional<Search::Index> Search::any_untried() {
  constexpr Index kMostMisses = 1 << 22;
  const Index size = grid_.size();
  for (const Index last = std::min(size, steps_ + kMostMisses); steps_ < last;) {
    ++steps_;
    position_ = (position_ + stride_) % size;
    if (claim(position_)) return position_;
  }
  steps_ = size;
  return {};
}

void Search::refit() {
  // By rank, so that neither failures nor the very slow outweigh the differences among the fast.
  std::vector<ChoiceGrid::Choices> points;
  std::vector<double> values;
  for (const auto& [microseconds, index] : results_) {
    const double rank = static_cast<double>(points.size()) / static_cast<double>(results_.size());
    values.push_back(std::isinf(microseconds) ? 0.5 : rank - 0.5);
    points.push_back(grid_.choices(index));
  }
  surrogate_ = Surrogate(grid_, points, values);
  fitted_results_ = results_.size();
}

std::optional<Search::Index> Search::promising_neighbour() {
  if (20 * results_.size() > 21 * fitted_results_) refit();
  const std::vector<int>& lengths = grid_.lengths();
  std::optional<std::pair<double, Index>> best;
  for (int draw = 0, found = 0; draw < kMostDraws && found < kNeighbours; ++draw) {
    const auto rank = static_cast<std::size_t>(
                          random_.log_uniform(1, 1 + 0.25 * static_cast<double>(results_.size()))) -
                      1;
    ChoiceGrid::Choices choices = grid_.choices(results_[rank].second);
    // Constraints often tie knobs together, so that no one of them can move alone.
    do {
      const auto axis = random_.integer(0, std::ssize(lengths) - 1);
      const std::int64_t step = random_.integer(0, 1) * 2 - 1;
      const std::int64_t choice =
          random_.uniform() < 0.5 ? choices[axis] + step : random_.integer(0, lengths[axis] - 1);
      choices[axis] = static_cast<int>(std::clamp<std::int64_t>(choice, 0, lengths[axis] - 1));
    } while (random_.uniform() < 0.6);
    const Index index = grid_.index(choices);
    if (claimed_.contains(index) || !allows_(index)) continue;
    ++found;
    const std::pair candidate(surrogate_.predict(choices), index);
    if (!best || candidate < *best) best = candidate;
  }
  if (!best) return {};
  claimed_.insert(best->second);
  return best->second;
}

}  // namespace ladder
