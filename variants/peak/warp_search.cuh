// Searching in registers: wide loads, and a reduction by shuffles.
#pragma once

#include <cstdint>

#include "variants/peak/fit_kernel.cuh"

namespace peak {

using ladder::kWarpSize;

/// The best candidate of each group of `kLanes` neighbouring lanes, in all of its lanes.
/// The whole warp must call this.
template <int kLanes = kWarpSize>
__device__ Candidate reduce_lanes(Candidate best) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    best.merge({__shfl_xor_sync(ladder::kFullWarp, best.value, distance),
                __shfl_xor_sync(ladder::kFullWarp, best.at, distance)});
  }
  return best;
}

/// 16-byte loads that a thread has in flight. DRAM's latency is hidden by bytes on their way.
inline constexpr int kLoadsInFlight = 8;
/// The elements that a thread covers with those loads.
inline constexpr int kElementsInFlight = 4 * kLoadsInFlight;

/// One thread's share of the elements [first, end) of a plane, when `kThreads` threads split them.
template <int kThreads>
__device__ Candidate scan_wide(const float* plane, int first, int end, int thread) {
  // A plane may start anywhere, so up to three elements at each end are read singly.
  const int misalignment = reinterpret_cast<std::uintptr_t>(plane + first) / sizeof(float) % 4;
  const int body = min(end, first + (4 - misalignment) % 4);
  const int quads = (end - body) / 4;
  const auto* source = reinterpret_cast<const float4*>(plane + body);

  Candidate best = Candidate::none();
  for (int start = thread; start < quads; start += kThreads * kLoadsInFlight) {
    float4 loaded[kLoadsInFlight];
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const int quad = start + k * kThreads;
      loaded[k] = quad < quads ? __ldg(source + quad) : float4{NAN, NAN, NAN, NAN};
    }
    // One comparison a quad: which of its elements won is settled once, after the loop.
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const float4 v = loaded[k];
      best.offer(fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)), body + 4 * (start + k * kThreads));
    }
  }
  if (best.at != kNowhere) {
    const float4 v = __ldg(reinterpret_cast<const float4*>(plane + best.at));
    best.at += v.x == best.value ? 0 : v.y == best.value ? 1 : v.z == best.value ? 2 : 3;
  }
  best.merge(scan(plane, first + thread, body, kThreads));
  best.merge(scan(plane, body + 4 * quads + thread, end, kThreads));
  return best;
}

}  // namespace peak
