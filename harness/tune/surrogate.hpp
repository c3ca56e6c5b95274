#pragma once

#include <vector>

#include "tune/grid.hpp"

namespace ladder {

/// Predicts a value as a sum of effects: one for each choice, and one for each pair of choices on
/// two axes. Pairs matter because tile sizes trade against each other.
class Surrogate {
 public:
  Surrogate() = default;
  /// Fits by ridge regression. `values` should be about 0 on average.
  Surrogate(const ChoiceGrid& grid, const std::vector<ChoiceGrid::Choices>& points,
            std::vector<double> values);

  double predict(const ChoiceGrid::Choices& point) const;

 private:
  /// Of one axis, if both are the same.
  struct Effects {
    std::size_t first, second;
    std::size_t stride;
    std::vector<double> table;

    std::size_t cell(const ChoiceGrid::Choices& point) const {
      return point[first] * stride + point[second];
    }
  };

  std::vector<Effects> effects_;
};

}  // namespace ladder
