// Cuts a body into equal bricks, at most one for each multiprocessor, for `fitted_bricks`.
#pragma once

#include <optional>

#include "variants/bioheat/parts/layout.hpp"

namespace bioheat {

/// A brick is made of stacks: four voxels along z, which a thread updates together.
struct BrickShape {
  /// A thread has one stack, two, or this many.
  static constexpr int kMostStacksEach = 5;

  /// Up to this many stacks, a thread has registers for all that it knows of them.
  LADDER_HOST_DEVICE static constexpr bool all_in_registers(int stacks_each) {
    return stacks_each <= 2;
  }
  LADDER_HOST_DEVICE static constexpr int most_threads(int stacks_each) {
    return all_in_registers(stacks_each) ? 512 : 384;
  }
  /// The stacks of the halo that a thread receives from other bricks.
  LADDER_HOST_DEVICE static constexpr int halo_stacks_each(int stacks_each) {
    return all_in_registers(stacks_each) ? 2 : 4;
  }

  LADDER_HOST_DEVICE int stacks() const { return sides[0] * sides[1] * sides[2]; }
  int bricks() const { return counts[0] * counts[1] * counts[2]; }

  /// The stacks in one face, or 0 if no brick has a neighbour along that axis.
  LADDER_HOST_DEVICE int face(int axis) const {
    return counts[axis] > 1 ? sides[(axis + 1) % 3] * sides[(axis + 2) % 3] : 0;
  }
  int halo() const { return 2 * (face(0) + face(1) + face(2)); }

  /// In shared memory the brick has a halo of one stack all round.
  LADDER_HOST_DEVICE int row() const { return sides[0] + 2; }
  LADDER_HOST_DEVICE int sheet() const { return row() * (sides[1] + 2); }
  LADDER_HOST_DEVICE int slots() const { return sheet() * (sides[2] + 2); }

  /// In stacks.
  int sides[3];
  /// Of bricks in the body.
  int counts[3];
};

/// What a thread knows of a stack, besides its rise and its faces.
struct StackTerms {
  /// The change in a step from the heat, and the share of the rise that blood takes.
  Quad<float> drive;
  Quad<float> decay;
  /// Added for `hottest`; -∞ outside the body.
  Quad<float> base;
};

/// A stack of the halo: its slot in shared memory, or 0 if it has no sender, and its sender's
/// slot in the exchange buffer.
struct alignas(8) HaloLink {
  int slot;
  int source;
};

struct BrickPlan {
  AxisOrder order;
  BrickShape shape;
  int stacks_each;
  int threads;
  std::size_t shared_bytes;
  /// Estimated, for the whole run.
  double microseconds;
};

/// The quickest way to hold the whole body on the chip, if there is one.
std::optional<BrickPlan> plan_bricks(const Args& shapes, const ladder::Card& card);

}  // namespace bioheat
