// The host side of 02_naive.cu, for every direct sum: totals in double, and atoms in slices that
// keep launches short.
#pragma once

#include <functional>

#include "variants/fourier/parts/device.cuh"

namespace fourier {

/// A float running sum drifts at a Bragg peak, so it takes no more terms than this before it is
/// added to a double total.
inline constexpr int kChunk = 256;

/// The atoms first, ..., end - 1, whose terms are to be added to `totals`, one for each k.
struct Slice {
  std::int64_t first;
  std::int64_t end;
  Complex<double>* totals;

  __device__ std::int64_t chunk_end(std::int64_t chunk) const { return min(chunk + kChunk, end); }
};

using AddSlice = std::function<void(const Args&, const Slice&, Stream)>;

/// Clears the totals, calls `add_slice` on each slice of the atoms, and rounds the totals to float.
/// Throws Unsupported for a tolerance that terms in float cannot meet.
Launcher direct_sum(const Args& shapes, const ladder::Setup& setup, AddSlice add_slice);

}  // namespace fourier
