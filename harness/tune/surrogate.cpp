#include "tune/surrogate.hpp"

namespace ladder {

Surrogate::Surrogate(const ChoiceGrid& grid, const std::vector<ChoiceGrid::Choices>& points,
                     std::vector<double> values) {
  constexpr std::size_t kMostCells = 4096;
  constexpr int kSweeps = 8;
  // As if each cell had been seen this often, with no effect.
  constexpr double kRidge = 2;
  const std::vector<int>& lengths = grid.lengths();
  for (std::size_t apart = 0; apart < lengths.size(); ++apart) {
    for (std::size_t first = 0, second = apart; second < lengths.size(); ++first, ++second) {
      const std::size_t stride = apart == 0 ? 0 : lengths[second];
      const std::size_t cells = (lengths[first] - 1) * stride + lengths[second];
      if (apart == 0 || cells <= kMostCells)
        effects_.push_back({first, second, stride, std::vector<double>(cells)});
    }
  }
  // Backfitting: each table in turn takes up what the others leave, which `values` holds.
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Effects& effects : effects_) {
      std::vector<double> sums(effects.table.size()), counts(effects.table.size(), kRidge);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const std::size_t cell = effects.cell(points[i]);
        sums[cell] += values[i] += effects.table[cell];
        ++counts[cell];
      }
      for (std::size_t cell = 0; cell < sums.size(); ++cell)
        effects.table[cell] = sums[cell] / counts[cell];
      for (std::size_t i = 0; i < points.size(); ++i)
        values[i] -= effects.table[effects.cell(points[i])];
    }
  }
}

double Surrogate::predict(const ChoiceGrid::Choices& point) const {
  double sum = 0;
  for (const Effects& effects : effects_) sum += effects.table[effects.cell(point)];
  return sum;
}

}  // namespace ladder
