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
      auto& by_axis = conductance_.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        const double metres = spacing[axis] / 1000;
        by_axis[axis] = face_conductivity(a, b) / (metres * metres);
      }
    }
  }
}

template <class Visit>
void Body::for_each_in_row(std::int64_t y, std::int64_t z, const Visit& visit) const {
  const std::int64_t nx = size_[0], ny = size_[1], nz = size_[2], count = std::ssize(tissues_);
  const std::uint8_t* labels = labels_.data();
  const auto* pairs = conductance_.data();
  for (std::int64_t x = 0; x < nx; ++x) {
    const std::int64_t i = x + nx * (y + ny * z);
    const auto* towards = pairs + labels[i] * count;
    visit(i, [&](const auto& take) {
      const auto face = [&](std::int64_t other, int axis) {
        take(other, towards[labels[other]][axis]);
      };
      if (x > 0) face(i - 1, 0);
      if (x < nx - 1) face(i + 1, 0);
      if (y > 0) face(i - nx, 1);
      if (y < ny - 1) face(i + nx, 1);
      if (z > 0) face(i - nx * ny, 2);
      if (z < nz - 1) face(i + nx * ny, 2);
    });
  }
}

StepLimit Body::step_limit() const {
  std::vector<StepLimit> by_plane(size_[2], {INFINITY, 0});
#pragma omp parallel for
  for (std::int64_t z = 0; z < size_[2]; ++z) {
    for (std::int64_t y = 0; y < size_[1]; ++y) {
      for_each_in_row(y, z, [&](std::int64_t i, const auto& faces) {
        const int label = labels_[i];
        if (tissues_[label].fixed) return;
        double loss = cooling_[label];
        faces([&](std::int64_t, double conductance) { loss += conductance; });
        const double seconds = tissues_[label].heat_capacity() / loss;
        if (seconds < by_plane[z].seconds) by_plane[z] = {seconds, label};
      });
    }
  }
  return std::ranges::min(by_plane, {}, &StepLimit::seconds);
}

double Body::step(std::span<const double> now, std::span<double> next,
                  std::span<const float> source, std::span<const float> sink, double dt,
                  double blood) const {
  std::vector<double> gain(tissues_.size());
  std::ranges::transform(tissues_, gain.begin(), [&](const Tissue& tissue) {
    return tissue.fixed ? 0 : dt / tissue.heat_capacity();
  });
  double hottest = -INFINITY;
#pragma omp parallel for collapse(2) reduction(max : hottest) if (now.size() > 1 << 14)
  for (std::int64_t z = 0; z < size_[2]; ++z) {
    for (std::int64_t y = 0; y < size_[1]; ++y) {
      for_each_in_row(y, z, [&](std::int64_t i, const auto& faces) {
        double power = double{source[i]} - sink[i] - cooling_[labels_[i]] * (now[i] - blood);
        faces([&](std::int64_t neighbour, double conductance) {
          power += conductance * (now[neighbour] - now[i]);
        });
        next[i] = now[i] + gain[labels_[i]] * power;
        hottest = std::max(hottest, next[i]);
      });
    }
  }
  return hottest;
}

}  // namespace reference
