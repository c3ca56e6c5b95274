#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "problems/peak/peak.hpp"

namespace peak {

/// The best candidate of a warp, in all of its lanes. The whole warp must call this.
__device__ inline Candidate reduce_warp(Candidate mine) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<ladder::kWarpSize>(cg::this_thread_block());
  return cg::reduce(warp, mine, [](Candidate best, Candidate other) {
    best.merge(other);
    return best;
  });
}

}  // namespace peak
