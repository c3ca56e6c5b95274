// A butterfly reduction over strided lanes. cg::reduce takes a tile of neighbouring lanes, and
// here neighbours hold different outputs, so that their loads are coalesced.
#pragma once

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// Adds up `value` over the lanes that are a multiple of kApart apart. The whole warp must call
/// this, and every lane gets its sum.
template <int kApart>
__device__ Complex shuffle_sum(Complex value) {
  for (int distance = kApart; distance < ladder::kWarpSize; distance *= 2) {
    value += {__shfl_xor_sync(ladder::kFullWarp, value.re, distance),
              __shfl_xor_sync(ladder::kFullWarp, value.im, distance)};
  }
  return value;
}

}  // namespace overlap_add
