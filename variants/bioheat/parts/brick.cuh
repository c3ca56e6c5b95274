// A block's place in a body that is cut into fitted bricks.
#pragma once

#include "variants/bioheat/parts/brick_plan.hpp"
#include "variants/bioheat/parts/layout.hpp"
#include "variants/bioheat/parts/letters.cuh"

namespace bioheat {

/// Where the caller has the voxels of a stack, of which `count` are in the body.
struct StackVoxels {
  /// Past the body it is some other voxel. A branch would make each load wait for the last.
  __device__ std::int64_t operator[](int e) const { return first + (e < count ? e * stride : 0); }

  std::int64_t first;
  /// At most kMaxPlaneSize, so three of them fit an int.
  int stride;
  int count;
};

/// This block's brick. A place in it counts stacks, and is -1 or a whole side in the rim.
class Brick {
 public:
  __device__ Brick(const BrickShape& shape, const Layout& layout) : shape_(shape), layout_(layout) {
    const int3 brick = unravel(blockIdx.x, shape.counts);
    corner_ = {brick.x * shape.sides[0], brick.y * shape.sides[1], brick.z * shape.sides[2]};
  }

  __device__ int3 place(int stack) const { return unravel(stack, shape_.sides); }

  __device__ int slot(int3 place) const {
    return place.x + 1 + shape_.row() * (place.y + 1) + shape_.sheet() * (place.z + 1);
  }

  /// A brick's mailbox has a copy of its slots for even steps and one for odd.
  __device__ int mailbox(int bricks_on = 0) const {
    return (blockIdx.x + bricks_on) * 2 * shape_.slots();
  }

  __device__ bool faces_another(int3 place) const {
    const auto along = [&](int axis, int at) {
      return shape_.counts[axis] > 1 && (at == 0 || at == shape_.sides[axis] - 1);
    };
    return along(0, place.x) || along(1, place.y) || along(2, place.z);
  }

  __device__ StackVoxels voxels(int3 place) const {
    const auto [x, y, z] = first_voxel(place);
    const bool inside = layout_.grid.contains(x, y, z);
    return {inside ? layout_.given(x, y, z) : 0, layout_.strides[2],
            inside ? min(layout_.grid.nz - z, kQuad) : 0};
  }

  struct RimStack {
    int3 place;
    Route route;
  };

  /// The rim is numbered face by face.
  __device__ RimStack rim_stack(int index) const {
    int bricks_apart = 1;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const int face = shape_.face(axis);
      if (index < 2 * face) return beyond(axis, index >= face, index % face, bricks_apart);
      index -= 2 * face;
      bricks_apart *= shape_.counts[axis];
    }
    return {};
  }

 private:
  __device__ static int3 unravel(unsigned index, const int (&sides)[3]) {
    const unsigned row = index / sides[0];
    return make_int3(index % sides[0], row % sides[1], row / sides[1]);
  }

  __device__ int3 first_voxel(int3 place) const {
    return {corner_.x + place.x, corner_.y + place.y, (corner_.z + place.z) * kQuad};
  }

  __device__ RimStack beyond(int axis, bool after, unsigned index, int bricks_apart) const {
    const int width = shape_.sides[axis == 0 ? 1 : 0], u = index % width, v = index / width;
    const auto at = [&](int w) {
      return axis == 0 ? int3{w, u, v} : axis == 1 ? int3{u, w, v} : int3{u, v, w};
    };
    const int side = shape_.sides[axis];
    const int3 here = at(after ? side : -1), there = at(after ? 0 : side - 1);
    const auto [x, y, z] = first_voxel(here);
    if (!layout_.grid.contains(x, y, z)) return {};
    return {here, {slot(here), mailbox(after ? bricks_apart : -bricks_apart) + slot(there)}};
  }

  const BrickShape& shape_;
  const Layout& layout_;
  int3 corner_;
};

}  // namespace bioheat
