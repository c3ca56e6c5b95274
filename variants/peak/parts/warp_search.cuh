// Searching in registers: wide loads, and a reduction by shuffles.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "variants/peak/parts/fit_kernel.cuh"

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

/// The first maximum of the quads that lie at `at`, at + stride, ... The value comes first, in a
/// shallow tree, and then its place; tracking both at once would chain every step to the last.
__device__ inline Candidate best_of(const float4 (&quads)[kLoadsInFlight], int at, int stride) {
  float value = NAN;  // fmaxf ignores it
#pragma unroll
  for (const float4& quad : quads) {
    value = fmaxf(value, fmaxf(fmaxf(quad.x, quad.y), fmaxf(quad.z, quad.w)));
  }
  int offset = 0;
#pragma unroll
  for (int k = kLoadsInFlight - 1; k >= 0; --k) {
    if (quads[k].w == value) offset = k * stride + 3;
    if (quads[k].z == value) offset = k * stride + 2;
    if (quads[k].y == value) offset = k * stride + 1;
    if (quads[k].x == value) offset = k * stride;
  }
  return {value, at + offset};
}

/// One thread's share of the elements [first, end) of a plane, when `kThreads` threads split them.
template <int kThreads>
__device__ Candidate scan_wide(const float* plane, int first, int end, int thread) {
  // A plane may start anywhere, so up to three elements at each end lie outside the aligned quads.
  const int misalignment = reinterpret_cast<std::uintptr_t>(plane + first) / sizeof(float) % 4;
  const int body = min(end, first + (4 - misalignment) % 4);
  const int tail = end - (end - body) % 4;

  // They are asked for now and looked at last, to travel along with the first quads.
  constexpr int kEdgeLoads = ladder::ceil_div(3, kThreads);
  float heads[kEdgeLoads], tails[kEdgeLoads];
#pragma unroll
  for (int k = 0; k < kEdgeLoads; ++k) {
    const int i = thread + k * kThreads;
    heads[k] = first + i < body ? plane[first + i] : NAN;
    tails[k] = tail + i < end ? plane[tail + i] : NAN;
  }

  Candidate best = Candidate::none();
#pragma unroll 1
  for (int at = body + 4 * thread; at < tail; at += kThreads * kElementsInFlight) {
    float4 quads[kLoadsInFlight];
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const auto* quad = reinterpret_cast<const float4*>(plane + at) + k * kThreads;
      quads[k] = at + 4 * k * kThreads < tail ? *quad : float4{NAN, NAN, NAN, NAN};
    }
    const Candidate found = best_of(quads, at, 4 * kThreads);
    best.offer(found.value, found.at);
  }

  Candidate edges = Candidate::none();
#pragma unroll
  for (int k = 0; k < kEdgeLoads; ++k) edges.offer(heads[k], first + thread + k * kThreads);
#pragma unroll
  for (int k = 0; k < kEdgeLoads; ++k) edges.offer(tails[k], tail + thread + k * kThreads);
  best.merge(edges);
  return best;
}

/// The lanes, a power of two, that one round of loads over a plane keeps busy.
inline int busy_lanes(const Args& shapes) {
  const auto lanes = ladder::ceil_div(shapes.plane_size(), kElementsInFlight);
  return static_cast<int>(std::bit_ceil<unsigned>(std::min<std::int64_t>(lanes, kWarpSize)));
}

/// Calls `make` with `lanes` as a compile-time constant.
template <int kLanes = kWarpSize, class Make>
Launcher with_lanes(int lanes, Make make) {
  if constexpr (kLanes > 1) {
    if (lanes < kLanes) return with_lanes<kLanes / 2>(lanes, make);
  }
  return make(std::integral_constant<int, kLanes>{});
}

}  // namespace peak
