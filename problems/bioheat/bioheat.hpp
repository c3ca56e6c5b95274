// What every bioheat variant shares: its arguments, the grid and the update of one voxel.
#pragma once

#include <cstdint>

#include "ladder/ladder.hpp"

namespace bioheat {

using ladder::Stream;

inline constexpr int kMaxTissues = 256;
/// Positions within a plane are ints, with room for a tile to hang over the edge.
inline constexpr std::int64_t kMaxPlaneSize = 1 << 28;
/// More is taken for a typing error, whose run would never end.
inline constexpr std::int64_t kMaxSteps = 1'000'000'000;

/// Voxels along x that share one 16-byte load.
inline constexpr int kQuad = 4;

template <class T>
struct alignas(kQuad * sizeof(T)) Quad {
  T values[kQuad];

  LADDER_HOST_DEVICE T& operator[](int i) { return values[i]; }
  LADDER_HOST_DEVICE T operator[](int i) const { return values[i]; }
};

struct Grid {
  int nx;
  int ny;
  int nz;
  /// The distance between rows.
  int pitch;

  LADDER_HOST_DEVICE int plane() const { return pitch * ny; }
  LADDER_HOST_DEVICE std::int64_t rows() const { return std::int64_t{ny} * nz; }
  LADDER_HOST_DEVICE std::int64_t size() const { return rows() * pitch; }
  LADDER_HOST_DEVICE std::int64_t at(int x, int y, int z) const {
    return std::int64_t{plane()} * z + (pitch * y + x);
  }
  LADDER_HOST_DEVICE bool contains(int x, int y, int z) const {
    return x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
  }
  LADDER_HOST_DEVICE Grid padded(int multiple = kQuad) const {
    return {nx, ny, nz, (nx + multiple - 1) / multiple * multiple};
  }
};

struct Args {
  static constexpr auto problem = "bioheat";

  Grid grid;
  /// Rows of `tissues`.
  const std::uint8_t* labels;
  ladder::View<const double> tissues;
  const float* start;
  const float* source;
  const float* sink;
  float* temperature;
  float* hottest;
  ladder::Reals spacing;
  double dt;
  std::int64_t steps;
  float blood;

  static Args bind(const ladder::Call& call) {
    const auto [nx, ny, nz] = call.parameters.integers("grid");
    const auto narrow = [](std::int64_t side) { return static_cast<int>(side); };
    return {.grid = {narrow(nx), narrow(ny), narrow(nz), narrow(nx)},
            .labels = call.input<std::uint8_t>("labels").data,
            .tissues = call.input<double>("tissues"),
            .start = call.input<float>("temperature").data,
            .source = call.input<float>("source").data,
            .sink = call.input<float>("sink").data,
            .temperature = call.output<float>("temperature").data,
            .hottest = call.output<float>("hottest").data,
            .spacing = call.parameters.reals("spacing"),
            .dt = call.parameters.real("dt"),
            .steps = call.parameters.integer("steps"),
            .blood = static_cast<float>(call.parameters.real("blood"))};
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

/// How a tissue's temperature answers to power.
struct alignas(8) Response {
  /// dt / (ρ c), or 0 for a fixed tissue.
  float gain;
  /// W/(m³ K) carried away by blood.
  float cooling;

  /// The rise one step later, given the power from sources and neighbours.
  LADDER_HOST_DEVICE float advance(float rise, float power) const {
    return rise + gain * (power - cooling * rise);
  }
};

/// A voxel and its six neighbours, by axis.
template <class T>
struct Stencil {
  T centre;
  T before[3];
  T after[3];
};

/// Beyond an outer face a voxel is its own neighbour, so that no heat crosses it.
template <class T>
LADDER_HOST_DEVICE Stencil<T> gather(const T* field, const Grid& grid, int x, int y, int z) {
  const T* at = field + grid.at(x, y, z);
  return {*at,
          {at[x > 0 ? -1 : 0], at[y > 0 ? -grid.pitch : 0], at[z > 0 ? -grid.plane() : 0]},
          {at[x < grid.nx - 1 ? 1 : 0], at[y < grid.ny - 1 ? grid.pitch : 0],
           at[z < grid.nz - 1 ? grid.plane() : 0]}};
}

/// All that a voxel's update needs of the tissues around it.
struct Coefficients {
  /// The conductivities of the faces, by axis.
  float before[3];
  float after[3];
  Response response;
};

/// 1 / h² for each axis.
struct AxisWeights {
  float of[3];
};

/// The tissues' properties, indexed by label.
struct Tables {
  int count;
  /// [count, count]: the conductivity of the face between two tissues.
  const float* faces;
  const Response* responses;
  AxisWeights weights;

  template <class Label>
  LADDER_HOST_DEVICE Coefficients look_up(const Stencil<Label>& labels) const {
    const int row = labels.centre * count;
    Coefficients found{.response = responses[labels.centre]};
    for (int axis = 0; axis < 3; ++axis) {
      found.before[axis] = faces[row + labels.before[axis]];
      found.after[axis] = faces[row + labels.after[axis]];
    }
    return found;
  }
};

/// `heat`, and the power that a voxel's neighbours conduct into it.
LADDER_HOST_DEVICE inline float power_into(const Stencil<float>& rise, float heat,
                                           const Coefficients& around, const AxisWeights& weights) {
  float power = heat;
  for (int axis = 0; axis < 3; ++axis) {
    power += weights.of[axis] * (around.before[axis] * (rise.before[axis] - rise.centre) +
                                 around.after[axis] * (rise.after[axis] - rise.centre));
  }
  return power;
}

/// The rise of a voxel one step later. A rise is from a base temperature, and `heat` is the power
/// into the voxel at that base.
LADDER_HOST_DEVICE inline float advance(const Stencil<float>& rise, float heat,
                                        const Coefficients& around, const AxisWeights& weights) {
  return around.response.advance(rise.centre, power_into(rise, heat, around, weights));
}

}  // namespace bioheat
