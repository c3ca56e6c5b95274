// Vectorised loads, for `wide_loads` and the steps after it. A quad is four floats, or one float4.
#pragma once

#include <cstdint>

#include "problems/peak/peak.hpp"

namespace peak {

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

/// A plane may start anywhere, so up to three elements at each end of [first, end) lie outside the
/// aligned quads. They are loaded first and compared last, so that their latency is hidden.
template <int kThreads>
class UnalignedEnds {
 public:
  __device__ UnalignedEnds(const float* plane, int first, int end, int thread)
      : first_(first), thread_(thread) {
    const int misalignment = reinterpret_cast<std::uintptr_t>(plane + first) / sizeof(float) % 4;
    body = min(end, first + (4 - misalignment) % 4);
    tail = end - (end - body) % 4;
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const int i = thread + k * kThreads;
      heads_[k] = first + i < body ? plane[first + i] : NAN;
      tails_[k] = tail + i < end ? plane[tail + i] : NAN;
    }
  }

  __device__ Candidate best() const {
    Candidate best = Candidate::none();
#pragma unroll
    for (int k = 0; k < kLoads; ++k) best.offer(heads_[k], first_ + thread_ + k * kThreads);
#pragma unroll
    for (int k = 0; k < kLoads; ++k) best.offer(tails_[k], tail + thread_ + k * kThreads);
    return best;
  }

  /// The aligned quads are [body, tail).
  int body, tail;

 private:
  static constexpr int kLoads = ladder::ceil_div(3, kThreads);
  int first_, thread_;
  float heads_[kLoads], tails_[kLoads];
};

/// The loop of `wide_loads` for any `kThreads` threads that split the elements [first, end).
template <int kThreads>
__device__ Candidate scan_wide(const float* plane, int first, int end, int thread) {
  const UnalignedEnds<kThreads> ends(plane, first, end, thread);
  Candidate best = Candidate::none();
#pragma unroll 1
  for (int at = ends.body + 4 * thread; at < ends.tail; at += kThreads * kElementsInFlight) {
    float4 quads[kLoadsInFlight];
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const auto* quad = reinterpret_cast<const float4*>(plane + at) + k * kThreads;
      quads[k] = at + 4 * k * kThreads < ends.tail ? *quad : float4{NAN, NAN, NAN, NAN};
    }
    const Candidate found = best_of(quads, at, 4 * kThreads);
    best.offer(found.value, found.at);
  }
  best.merge(ends.best());
  return best;
}

}  // namespace peak
