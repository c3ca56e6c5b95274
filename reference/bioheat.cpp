#include "reference/bioheat.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reference {

double Tissue::cooling() const {
  constexpr double kBloodDensity = 1050, kBloodSpecificHeat = 3617;
  constexpr double kToCubicMetresPerSecond = 1 / 6e7;
  return perfusion * kToCubicMetresPerSecond * density * kBloodDensity * kBloodSpecificHeat;
}

double face_conductivity(const Tissue& a, const Tissue& b) {
  const double sum = a.conductivity + b.conductivity;
  return sum == 0 ? 0 : 2 * a.conductivity * b.conductivity / sum;
}

Body::Body(std::array<std::int64_t, 3> size, std::array<double, 3> spacing,
           std::span<const std::uint8_t> labels, std::vector<Tissue> tissues)
    : size_(size), labels_(labels), tissues_(std::move(tissues)) {
  for (const Tissue& a : tissues_) {
    cooling_.push_back(a.cooling());
    for (const Tissue& b : tissues_) {
      for (int axis = 0; axis < 3; ++axis) {
        const double metres = spacing[axis] / 1000;
        conductance_[axis].push_back(face_conductivity(a, b) / (metres * metres));
      }
    }
  }
}

std::int64_t Body::index(const Position& position) const {
  return position[0] + size_[0] * (position[1] + size_[1] * position[2]);
}

template <class Visit>
void Body::for_each_face(const Position& position, const Visit& visit) const {
  const std::int64_t i = index(position);
  const Position stride = {1, size_[0], size_[0] * size_[1]};
  for (int axis = 0; axis < 3; ++axis) {
    const double* conductance = &conductance_[axis][labels_[i] * tissues_.size()];
    const std::int64_t before = i - stride[axis], after = i + stride[axis];
    if (position[axis] > 0) visit(before, conductance[labels_[before]]);
    if (position[axis] < size_[axis] - 1) visit(after, conductance[labels_[after]]);
  }
}

StepLimit Body::step_limit() const {
  std::vector<StepLimit> by_plane(size_[2], {INFINITY, 0});
#pragma omp parallel for
  for (std::int64_t z = 0; z < size_[2]; ++z) {
    for (std::int64_t y = 0; y < size_[1]; ++y) {
      for (std::int64_t x = 0; x < size_[0]; ++x) {
        const int label = labels_[index({x, y, z})];
        if (tissues_[label].fixed) continue;
        double loss = cooling_[label];
        for_each_face({x, y, z}, [&](std::int64_t, double conductance) { loss += conductance; });
        const double seconds = tissues_[label].heat_capacity() / loss;
        if (seconds < by_plane[z].seconds) by_plane[z] = {seconds, label};
      }
    }
  }
  return std::ranges::min(by_plane, {}, &StepLimit::seconds);
}

double Body::step(std::span<const double> now, std::span<double> next,
                  std::span<const float> source, std::span<const float> sink, double dt,
                  double blood) const {
  double hottest = -INFINITY;
#pragma omp parallel for collapse(2) reduction(max : hottest) if (now.size() > 1 << 14)
  for (std::int64_t z = 0; z < size_[2]; ++z) {
    for (std::int64_t y = 0; y < size_[1]; ++y) {
      for (std::int64_t x = 0; x < size_[0]; ++x) {
        const std::int64_t i = index({x, y, z});
        const Tissue& tissue = tissues_[labels_[i]];
        double power = double{source[i]} - sink[i] - cooling_[labels_[i]] * (now[i] - blood);
        for_each_face({x, y, z}, [&](std::int64_t neighbour, double conductance) {
          power += conductance * (now[neighbour] - now[i]);
        });
        next[i] = tissue.fixed ? now[i] : now[i] + dt / tissue.heat_capacity() * power;
        hottest = std::max(hottest, next[i]);
      }
    }
  }
  return hottest;
}

}  // namespace reference
