// Pennes' bioheat equation in a body of many tissues, in plain double precision.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace reference {

struct Tissue {
  double density;        // kg/m³
  double specific_heat;  // J/(kg K)
  double conductivity;   // W/(m K)
  double perfusion;      // ml/(min kg)
  /// Its voxels keep their temperature.
  bool fixed;

  /// J/(m³ K)
  double heat_capacity() const { return density * specific_heat; }
  /// What blood carries away, in W/(m³ K).
  double cooling() const;
};

/// The conductivity across the face between two tissues: the harmonic mean of theirs.
double face_conductivity(const Tissue& a, const Tissue& b);

/// The longest step at which no voxel overshoots, and the tissue of the voxel that sets it.
struct StepLimit {
  double seconds;
  int tissue;
};

/// A box of voxels with insulated outer faces. Triples are in x, y, z order, and x runs fastest.
class Body {
 public:
  /// `labels` index `tissues`, and must outlive the body. `spacing` is in millimetres.
  Body(std::array<std::int64_t, 3> size, std::array<double, 3> spacing,
       std::span<const std::uint8_t> labels, std::vector<Tissue> tissues);

  /// Infinite if heat can leave no voxel that is free to change.
  StepLimit step_limit() const;

  /// One explicit Euler step from `now` to `next`, in °C. `source` and `sink` are in W/m³.
  /// Returns the highest temperature in `next`.
  double step(std::span<const double> now, std::span<double> next, std::span<const float> source,
              std::span<const float> sink, double dt, double blood) const;

 private:
  /// Calls visit(index, faces) for each voxel of a row. Then faces(take) calls
  /// take(neighbour's index, conductance in W/(m³ K)) for each of its faces inside the body.
  template <class Visit>
  void for_each_in_row(std::int64_t y, std::int64_t z, const Visit& visit) const;

  std::array<std::int64_t, 3> size_;
  std::span<const std::uint8_t> labels_;
  std::vector<Tissue> tissues_;
  std::vector<double> cooling_;
  /// By pair of tissues, then by axis.
  std::vector<std::array<double, 3>> conductance_;
};

}  // namespace reference
