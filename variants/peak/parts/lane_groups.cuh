// Groups of lanes within a warp, for `lane_groups` and the steps after it.
#pragma once

#include <type_traits>

#include "problems/peak/peak.hpp"

namespace peak {

/// The best candidate of each group of `kLanes` neighbouring lanes, in all of its lanes. The whole
/// warp must call this, which saves the check for divergence that cg::reduce makes on such groups.
template <int kLanes>
__device__ Candidate reduce_lanes(Candidate best) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    best.merge({__shfl_xor_sync(ladder::kFullWarp, best.value, distance),
                __shfl_xor_sync(ladder::kFullWarp, best.at, distance)});
  }
  return best;
}

/// The lanes, a power of two, that one round of loads over a plane keeps busy.
int busy_lanes(const Args& shapes);

/// Calls `make` with `lanes` as a compile-time constant.
template <int kLanes = ladder::kWarpSize, class Make>
Launcher with_lanes(int lanes, Make make) {
  if constexpr (kLanes > 1) {
    if (lanes < kLanes) return with_lanes<kLanes / 2>(lanes, make);
  }
  return make(std::integral_constant<int, kLanes>{});
}

}  // namespace peak
