// What a thread owns of its patch: it stores those results, and they alone count for `hottest`.
#pragma once

#include "variants/bioheat/parts/fused/pass.cuh"

namespace bioheat::fused {

class OwnedVoxels {
 public:
  __device__ OwnedVoxels(const Piece& piece, const Grid& grid) : grid_(grid), planes_(piece.z) {
    const auto [x, y] = patch_corner(piece);
    for (int row = 0; row < kRows; ++row)
      owned_[row] = piece.x.contains(x) && piece.y.contains(y + row);
    offset_ = any() ? grid.pitch * y + x : 0;
    next_row_ = owned_[1] ? grid.pitch : 0;
  }

  __device__ bool any() const { return owned_[0] || owned_[1]; }
  __device__ bool has_plane(int z) const { return planes_.contains(z); }

  /// The higher of two rows' values, if they are this thread's.
  __device__ float highest(const float (&by_row)[kRows]) const {
    return fmaxf(owned_[0] ? by_row[0] : -INFINITY, owned_[1] ? by_row[1] : -INFINITY);
  }

  __device__ void store(float* volume, int z, const Patch& patch) const {
    float* const first = volume + grid_.at(0, 0, z) + offset_;
    for (int row = 0; row < kRows; ++row) {
      if (owned_[row] && has_plane(z)) store_quad(first + row * next_row_, patch[row]);
    }
  }

  /// Of the nearest plane to `z`. A row that is not this thread's gets some other values.
  __device__ Patch load(const float* volume, int z) const {
    const float* const first = nearest(volume, z);
    return {load_quad(first), load_quad(first + next_row_)};
  }

  __device__ void prefetch(const float* volume, int z) const {
    fused::prefetch(nearest(volume, z) + threadIdx.x % kRows * next_row_);
  }

 private:
  __device__ const float* nearest(const float* volume, int z) const {
    return volume + grid_.at(0, 0, min(max(z, 0), grid_.nz - 1)) + offset_;
  }

  const Grid& grid_;
  Span planes_;
  int offset_;
  int next_row_;
  bool owned_[kRows];
};

}  // namespace bioheat::fused
