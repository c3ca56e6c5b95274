// How a variant arranges the body in its own buffers. The equation treats the axes alike, so a
// variant may permute them to suit its tiles.
#pragma once

#include <array>

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

/// The caller's axes that serve as x, y and z.
using AxisOrder = std::array<int, 3>;

inline constexpr AxisOrder kAsGiven = {0, 1, 2};
inline constexpr std::array<AxisOrder, 6> kAxisOrders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

struct Layout {
  /// Rows are as long as the body.
  static Layout packed(const Grid& given, const AxisOrder& order = kAsGiven) {
    const int sides[] = {given.nx, given.ny, given.nz};
    const int strides[] = {1, given.pitch, given.plane()};
    return {{sides[order[0]], sides[order[1]], sides[order[2]], sides[order[0]]},
            {strides[order[0]], strides[order[1]], strides[order[2]]}};
  }

  /// Rows are whole quads.
  static Layout padded(const Grid& given, const AxisOrder& order = kAsGiven) {
    Layout layout = packed(given, order);
    layout.grid = layout.grid.padded();
    return layout;
  }

  /// Where the caller's volumes have a voxel of `grid`.
  LADDER_HOST_DEVICE std::int64_t given(int x, int y, int z) const {
    return std::int64_t{strides[0]} * x + std::int64_t{strides[1]} * y +
           std::int64_t{strides[2]} * z;
  }

  /// Whether x runs along the caller's rows, so that copies need no transposition.
  bool keeps_rows() const { return strides[0] == 1; }

  /// Whether the voxels come in the caller's order, though perhaps in padded rows.
  bool keeps_order() const {
    return (grid.nx == 1 || keeps_rows()) && (grid.ny == 1 || strides[1] == grid.nx) &&
           (grid.nz == 1 || strides[2] == std::int64_t{grid.nx} * grid.ny);
  }

  /// Whether every voxel is where the caller has it.
  bool is_as_given() const { return keeps_order() && grid.pitch == grid.nx; }

  Grid grid;
  /// Of the caller's volumes, along the axes of `grid`.
  int strides[3];
};

}  // namespace bioheat
