#pragma once

#include <cstdint>
#include <vector>

namespace ladder {

/// Numbers every combination of one choice on each of several axes.
class ChoiceGrid {
 public:
  using Index = std::uint64_t;
  /// A choice on each axis.
  using Choices = std::vector<int>;

  ChoiceGrid() = default;
  explicit ChoiceGrid(std::vector<int> lengths) : lengths_(std::move(lengths)) {}

  const std::vector<int>& lengths() const { return lengths_; }

  Index size() const {
    Index size = 1;
    for (const int length : lengths_) size *= length;
    return size;
  }

  Choices choices(Index index) const {
    Choices choices;
    choices.reserve(lengths_.size());
    for (const int length : lengths_) {
      choices.push_back(static_cast<int>(index % length));
      index /= length;
    }
    return choices;
  }

  Index index(const Choices& choices) const {
    Index index = 0;
    for (std::size_t axis = lengths_.size(); axis-- > 0;)
      index = index * lengths_[axis] + choices[axis];
    return index;
  }

 private:
  std::vector<int> lengths_;
};

}  // namespace ladder
