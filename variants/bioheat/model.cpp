#include "variants/bioheat/model.hpp"

#include <algorithm>
#include <cmath>

#include "variants/bioheat/tissue_rows.hpp"

namespace bioheat {

Model::Model(const Args& shapes) {
  constexpr double kSquareMillimetre = 1e-6;
  const auto area = [&](int axis) {
    return shapes.spacing[axis] * shapes.spacing[axis] * kSquareMillimetre;
  };
  for (int axis = 0; axis < 3; ++axis) weights.of[axis] = static_cast<float>(1 / area(axis));

  const std::vector<Tissue> tissues = tissues_in(shapes.tissues);
  for (const Tissue& tissue : tissues) {
    if (tissue.fixed) fixed_labels.push_back(static_cast<int>(responses.size()));
    const double gain = tissue.fixed ? 0 : shapes.dt / tissue.heat_capacity();
    responses.push_back({static_cast<float>(gain), static_cast<float>(tissue.cooling())});
    resistances.push_back(static_cast<float>(area(0) / (2 * std::abs(tissue.conductivity))));
    for (const Tissue& other : tissues) {
      faces.push_back(static_cast<float>(reference::face_conductivity(tissue, other)));
    }
  }
}

AxisWeights Model::relative_weights() const {
  return {1, weights.of[1] / weights.of[0], weights.of[2] / weights.of[0]};
}

std::int64_t stretch_length(const Grid& grid) {
  constexpr std::int64_t kUnit = 24, kMostUnits = 200, kUpdates = std::int64_t{1} << 34;
  return kUnit * std::clamp<std::int64_t>(kUpdates / (kUnit * grid.size()), 1, kMostUnits);
}

}  // namespace bioheat
