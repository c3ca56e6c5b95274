// Small things that the GPU variants share.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/fourier/fourier.hpp"

namespace fourier {

using ladder::blocks_for;
using ladder::check;
using ladder::DeviceBuffer;
using ladder::kFullWarp;
using ladder::kWarpSize;
using ladder::thread_index;

inline constexpr int kBlock = 256;

template <class T>
void clear(const DeviceBuffer<T>& buffer, Stream stream) {
  check(cudaMemsetAsync(buffer.data(), 0, buffer.bytes(), stream));
}

/// Throws Unsupported, with the memory needed, unless the card holds the arrays and `workspace`.
void require_room(const Args& shapes, const ladder::Card& card, double workspace_bytes);

}  // namespace fourier
