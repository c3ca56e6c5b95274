// What a thread owns of its patch: it stores those results, and they alone count for `hottest`.
#pragma once

#include "variants/bioheat/parts/fused/pass.cuh"

namespace bioheat::fused {

class OwnedVoxels {
 public:
  __device__ OwnedVoxels(const Piece& piece, const Grid& grid) : grid_(grid), planes_(piece.z) {
    const auto [x, y] = patch_corner(piece);
    offset_ = grid.pitch * y + x;
    for (int row = 0; row < kRows; ++row)
      owned_[row] = piece.x.contains(x) && piece.y.contains(y + row);
  }

  __device__ bool any() const { return owned_[0] || owned_[1]; }
  __device__ bool has_plane(int z) const { return planes_.contains(z); }

  __device__ void store(float* volume, int z, const Patch& patch) const {
    float* const plane = volume + grid_.at(0, 0, z);
    for (int row = 0; row < kRows; ++row) {
      if (owned_[row] && has_plane(z)) store_quad(plane + offset_ + row * grid_.pitch, patch[row]);
    }
  }

  /// The nearest plane to `z`, with minus infinity for a row that is another thread's.
  __device__ Patch load(const float* volume, int z) const {
    Patch patch;
    for (int row = 0; row < kRows; ++row) {
      patch[row] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
      if (owned_[row]) patch[row] = load_quad(nearest(volume, z, row));
    }
    return patch;
  }

  __device__ void prefetch(const float* volume, int z) const {
    for (int row = 0; row < kRows; ++row) {
      if (owned_[row]) fused::prefetch(nearest(volume, z, row));
    }
  }

 private:
  __device__ const float* nearest(const float* volume, int z, int row) const {
    return volume + grid_.at(0, 0, min(max(z, 0), grid_.nz - 1)) + offset_ + row * grid_.pitch;
  }

  const Grid& grid_;
  Span planes_;
  int offset_;
  bool owned_[kRows];
};

}  // namespace bioheat::fused
