// `hottest` needs base plus rise at every step, and reading the base would add over a quarter to a
// pass's traffic. So the first pass from a base notes its *top*: the highest base that each warp
// has in the wavefront at each plane. Later passes read the base only where top plus rise could be
// the hottest so far.
#pragma once

#include "variants/bioheat/parts/fused/owned_voxels.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat::fused {

/// The tops are [column][warp][plane], with room to prefetch past the last.
inline constexpr int kTopsAhead = 8;
__host__ __device__ inline std::int64_t tops_per_warp(const Grid& grid) {
  return std::int64_t{grid.nz} + kMostDepth + kUnroll + kTopsAhead;
}

class HottestVoxel {
 public:
  __device__ HottestVoxel(const Pass& pass, const Piece& piece, const OwnedVoxels& mine)
      : pass_(pass),
        mine_(mine),
        tops_(pass.tops + (std::int64_t{piece.column} * kWarps + threadIdx.x / ladder::kWarpSize) *
                              tops_per_warp(pass.step.grid)),
        hottest_(mine.any() ? fmaxf(*pass.step.hottest, -INFINITY) : INFINITY) {}

  /// Comes early in the work on plane `z`, so that the load has time.
  __device__ void expect(int z) {
    top_ = tops_[z];
    prefetch(tops_ + z + kTopsAhead);
  }

  /// Takes the wavefront's rises. In a closing pass it adds the base to the last.
  template <int kDepth>
  __device__ void track(int z, Patch (&rises)[kDepth]) {
    float most = -INFINITY;
    for (const Patch& rise : rises) most = fmaxf(most, fmaxf(highest(rise[0]), highest(rise[1])));
    const bool may_be_hottest = __any_sync(ladder::kFullWarp, top_ + most > hottest_);
    if (!(may_be_hottest || pass_.first_on_base || pass_.closing)) return;

    constexpr int kAhead = 2;
    Patch bases[kDepth];
    for (int level = 0; level < kDepth; ++level)
      bases[level] = mine_.load(pass_.step.base, z - 1 - level);
    mine_.prefetch(pass_.step.base, z + kAhead);
    if (pass_.first_on_base) note_top(z, bases);
    float hottest[kRows] = {-INFINITY, -INFINITY};
    for (int level = 0; level < kDepth; ++level) {
      for (int row = 0; row < kRows; ++row) {
        const Quad<float> sum = bases[level][row] + rises[level][row];
        if (mine_.has_plane(z - 1 - level)) hottest[row] = fmaxf(hottest[row], highest(sum));
        if (level == kDepth - 1 && pass_.closing) rises[level][row] = sum;
      }
    }
    hottest_ = fmaxf(hottest_, mine_.highest(hottest));
  }

  __device__ void report() const { report_hottest(pass_.step, mine_.any() ? hottest_ : -INFINITY); }

 private:
  template <int kDepth>
  __device__ void note_top(int z, const Patch (&bases)[kDepth]) {
    float by_row[kRows] = {-INFINITY, -INFINITY};
    for (const Patch& base : bases) {
      for (int row = 0; row < kRows; ++row) by_row[row] = fmaxf(by_row[row], highest(base[row]));
    }
    const float top = highest_in_warp(mine_.highest(by_row));
    hottest_ = fmaxf(hottest_, top);
    if (threadIdx.x % ladder::kWarpSize == 0) tops_[z] = top;
  }

  const Pass& pass_;
  const OwnedVoxels& mine_;
  float* tops_;
  /// Infinite in a thread that owns nothing, so that it never asks for the base.
  float hottest_;
  float top_;
};

}  // namespace bioheat::fused
