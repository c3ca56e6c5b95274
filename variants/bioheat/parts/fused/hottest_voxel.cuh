// `hottest` needs base plus rise at every step, and reading the base would add over a quarter to a
// pass's traffic. So the first pass from a base notes its *top*: the highest base that each warp
// has in the wavefront at each plane. Later passes read the base only where top plus rise could be
// the hottest so far.
#pragma once

#include "variants/bioheat/parts/fused/owned_voxels.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat::fused {

/// The tops of a column, by plane and warp.
__host__ __device__ inline std::int64_t tops_per_column(const Grid& grid) {
  return (std::int64_t{grid.nz} + kMostDepth + kUnroll) * kWarps;
}

__device__ inline float highest(const Patch& patch) {
  return fmaxf(bioheat::highest(patch[0]), bioheat::highest(patch[1]));
}

class HottestVoxel {
 public:
  __device__ HottestVoxel(const Pass& pass, const Piece& piece, const OwnedVoxels& mine)
      : pass_(pass),
        mine_(mine),
        tops_(pass.tops + piece.column * tops_per_column(pass.step.grid) +
              threadIdx.x / ladder::kWarpSize),
        hottest_(mine.any() ? fmaxf(*pass.step.hottest, -INFINITY) : INFINITY) {}

  /// Comes early in the work on plane `z`, so that the load has time.
  __device__ void expect(int z) { top_ = tops_[z * std::int64_t{kWarps}]; }

  /// Takes the wavefront's rises. In a closing pass it adds the base to the last.
  template <int kDepth>
  __device__ void track(int z, Patch (&rises)[kDepth]) {
    float most = -INFINITY;
    for (const Patch& rise : rises) most = fmaxf(most, highest(rise));
    const bool may_be_hottest = __any_sync(ladder::kFullWarp, top_ + most > hottest_);
    if (!(may_be_hottest || pass_.first_on_base || pass_.closing)) return;

    constexpr int kAhead = 2;
    mine_.prefetch(pass_.step.base, z + kAhead);
    float top = -INFINITY;
#pragma unroll
    for (int level = 0; level < kDepth; ++level) {
      Patch sum = mine_.load(pass_.step.base, z - 1 - level);
      top = fmaxf(top, highest(sum));
      for (int row = 0; row < kRows; ++row) sum[row] = sum[row] + rises[level][row];
      if (mine_.has_plane(z - 1 - level)) hottest_ = fmaxf(hottest_, highest(sum));
      if (level == kDepth - 1 && pass_.closing) rises[level] = sum;
    }
    if (!pass_.first_on_base) return;
    hottest_ = fmaxf(hottest_, top);
    top = highest_in_warp(top);
    if (threadIdx.x % ladder::kWarpSize == 0) tops_[z * std::int64_t{kWarps}] = top;
  }

  __device__ void report() const { report_hottest(pass_.step, mine_.any() ? hottest_ : -INFINITY); }

 private:
  const Pass& pass_;
  const OwnedVoxels& mine_;
  float* tops_;
  /// Infinite in a thread that owns nothing, so that it never asks for the base.
  float hottest_;
  float top_;
};

}  // namespace bioheat::fused
