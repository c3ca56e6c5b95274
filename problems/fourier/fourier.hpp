// What every fourier variant shares: its arguments and the arithmetic of phases.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>

#include "ladder/complex.hpp"
#include "ladder/ladder.hpp"

namespace fourier {

using ladder::Complex;
using ladder::Stream;

inline constexpr int kAxes = 3;
inline constexpr double kPi = std::numbers::pi;

/// A value for each of x, y and z.
template <class T>
struct Triple {
  T values[kAxes];

  LADDER_HOST_DEVICE T& operator[](int axis) { return values[axis]; }
  LADDER_HOST_DEVICE const T& operator[](int axis) const { return values[axis]; }
};

/// The extents of a grid, or a place in one. Grids are stored with x fastest.
using Index = Triple<int>;

LADDER_HOST_DEVICE inline std::int64_t volume(const Index& extents) {
  return std::int64_t{extents[0]} * extents[1] * extents[2];
}

LADDER_HOST_DEVICE inline std::int64_t flatten(const Index& at, const Index& extents) {
  return (std::int64_t{at[2]} * extents[1] + at[1]) * extents[0] + at[0];
}

LADDER_HOST_DEVICE inline Index unflatten(std::int64_t flat, const Index& extents) {
  const std::int64_t row = flat / extents[0];
  return {static_cast<int>(flat % extents[0]), static_cast<int>(row % extents[1]),
          static_cast<int>(row / extents[1])};
}

/// `turns` less its nearest whole number.
LADDER_HOST_DEVICE inline double fold(double turns) { return turns - std::rint(turns); }

/// k * r in [-0.5, 0.5]. The fma drops whole turns before rounding, which far-away atoms need.
LADDER_HOST_DEVICE inline double turns_of(double k, double r) {
  return fold(std::fma(k, r, -std::rint(k * r)));
}

/// exp(2 pi i turns). The fold is in double whatever the precision of the result.
template <class Real>
LADDER_HOST_DEVICE Complex<Real> phasor(double turns) {
  const auto half_turns = static_cast<Real>(2 * fold(turns));
#ifdef __CUDA_ARCH__
  Complex<Real> unit;
  sincospi(half_turns, &unit.im, &unit.re);
  return unit;
#else
  const auto angle = static_cast<Real>(kPi * half_turns);
  return {std::cos(angle), std::sin(angle)};
#endif
}

/// An atom as the grid of k sees it: its phase at the first k, and how far each step adds to it.
struct Phases {
  double first;
  Triple<double> step;

  LADDER_HOST_DEVICE double at(const Index& k) const {
    return first + k[0] * step[0] + k[1] * step[1] + k[2] * step[2];
  }
};

struct Args {
  static constexpr auto problem = "fourier";

  /// [atoms, 3], of double if `wide` and else of float.
  const void* points;
  const double* weights;
  Complex<float>* sums;
  std::int64_t atoms;
  Index grid;
  Triple<double> kmin;
  Triple<double> kstep;
  double tolerance;
  bool wide;
  bool weighted;

  LADDER_HOST_DEVICE double position(std::int64_t atom, int axis) const {
    const std::int64_t at = kAxes * atom + axis;
    return wide ? static_cast<const double*>(points)[at] : static_cast<const float*>(points)[at];
  }

  LADDER_HOST_DEVICE int point_bytes() const { return kAxes * (wide ? 8 : 4); }

  LADDER_HOST_DEVICE double weight(std::int64_t atom) const { return weighted ? weights[atom] : 1; }

  LADDER_HOST_DEVICE Phases phases(std::int64_t atom) const {
    Phases phases{};
    for (int axis = 0; axis < kAxes; ++axis) {
      const double r = position(atom, axis);
      phases.first += turns_of(kmin[axis], r);
      phases.step[axis] = turns_of(kstep[axis], r);
    }
    return phases;
  }

  /// One atom's share of the sum at one k.
  template <class Real>
  LADDER_HOST_DEVICE Complex<Real> term(std::int64_t atom, const Index& k) const {
    return phasor<Real>(phases(atom).at(k)) * static_cast<Real>(weight(atom));
  }

  /// The parameters alone, without any array.
  static Args from(const ladder::Parameters& parameters) {
    Args args{.atoms = parameters.integer("n"), .tolerance = parameters.real("tolerance")};
    for (int axis = 0; axis < kAxes; ++axis) {
      args.grid[axis] = static_cast<int>(parameters.integers("grid")[axis]);
      args.kmin[axis] = parameters.reals("kmin")[axis];
      args.kstep[axis] = parameters.reals("kstep")[axis];
    }
    return args;
  }

  static Args bind(const ladder::Call& call) {
    Args args = from(call.parameters);
    args.wide = call.holds<double>("points");
    args.points = call.inputs.at("points").data;
    args.weighted = call.has("weights");
    args.weights = call.input<double>("weights").data;
    args.sums = call.output<Complex<float>>("sums").data;
    return args;
  }

  /// The inputs of an instance, in host memory, with nowhere to write.
  static Args from(const ladder::Instance& instance) {
    Args args = from(instance.parameters);
    const ladder::Array& points = instance.inputs.at("points");
    args.wide = points.type() == ladder::type_of<double>;
    args.points = points.data();
    args.weighted = instance.inputs.contains("weights");
    if (args.weighted) args.weights = instance.inputs.at("weights").view<const double>().data;
    return args;
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

/// What a direct sum's time is proportional to: a term for each atom and k.
inline double count_terms(const ladder::Parameters& parameters) {
  const Args args = Args::from(parameters);
  return static_cast<double>(args.atoms) * static_cast<double>(volume(args.grid));
}

/// Throws Unsupported, with the memory needed, unless the card holds the arrays and the workspace.
inline void require_room(const Args& shapes, const ladder::Card& card, double workspace_bytes) {
  const double atom_bytes = shapes.point_bytes() + (shapes.weighted ? sizeof(double) : 0);
  const double bytes = workspace_bytes + atom_bytes * static_cast<double>(shapes.atoms) +
                       static_cast<double>(volume(shapes.grid)) * sizeof(Complex<float>);
  if (bytes <= static_cast<double>(card.memory_bytes)) return;
  const auto mebibytes = [](double size) { return std::to_string(std::llround(size / 0x1p20)); };
  throw ladder::Unsupported("it needs " + mebibytes(bytes) + " MiB of device memory, and " +
                            card.name + " has " + mebibytes(card.memory_bytes) + " MiB");
}

}  // namespace fourier
