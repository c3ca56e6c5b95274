#include "variants/bioheat/parts/model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "problems/bioheat/tissue_rows.hpp"

namespace bioheat {

Model::Model(const Args& shapes, const AxisOrder& order) : blood(shapes.blood) {
  constexpr double kSquareMillimetre = 1e-6;
  const auto area = [&](int axis) {
    return shapes.spacing[order[axis]] * shapes.spacing[order[axis]] * kSquareMillimetre;
  };
  for (int axis = 0; axis < 3; ++axis) {
    exact_weights[axis] = 1 / area(axis);
    weights.of[axis] = static_cast<float>(exact_weights[axis]);
  }

  const std::vector<Tissue> tissues = tissues_in(shapes.tissues);
  for (const Tissue& tissue : tissues) {
    if (tissue.fixed) fixed_labels.push_back(static_cast<int>(responses.size()));
    const double gain = tissue.fixed ? 0 : shapes.dt / tissue.heat_capacity();
    responses.push_back({static_cast<float>(gain), static_cast<float>(tissue.cooling())});
    resistances.push_back(static_cast<float>(area(0) / (2 * std::abs(tissue.conductivity))));
    conductivities.push_back(static_cast<float>(tissue.conductivity));
    exact_coolings.push_back(tissue.cooling());
    for (const Tissue& other : tissues) {
      exact_faces.push_back(reference::face_conductivity(tissue, other));
      faces.push_back(static_cast<float>(exact_faces.back()));
    }
  }
}

AxisWeights Model::relative_weights() const {
  return {1, weights.of[1] / weights.of[0], weights.of[2] / weights.of[0]};
}

int steps_per_batch(const Grid& grid) {
  constexpr std::uint64_t kUnit = 24, kMostUnits = kStepsPerBase / kUnit, kUpdates = 1ULL << 34;
  static_assert(kStepsPerBase % kUnit == 0 && std::has_single_bit(kMostUnits));
  const auto units = std::clamp<std::uint64_t>(kUpdates / (kUnit * grid.size()), 1, kMostUnits);
  return static_cast<int>(kUnit * std::bit_floor(units));
}

}  // namespace bioheat
