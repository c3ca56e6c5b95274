// A kernel that does nothing but read, for the cache flush and the read ceiling.
#pragma once

#include "ladder/cuda.cuh"

namespace ladder {

inline constexpr int kReadBlock = 256;
inline constexpr int kReadLoads = 8;
/// A buffer for enqueue_read is a multiple of this.
inline constexpr std::size_t kReadTileBytes = kReadBlock * kReadLoads * sizeof(uint4);

/// `sink` is never written in practice, but the compiler cannot know, and keeps the loads.
static __global__ void read_everything(const uint4* data, unsigned* sink) {
  data += std::size_t{blockIdx.x} * kReadBlock * kReadLoads + threadIdx.x;
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < kReadLoads; ++k) {
    const uint4 v = __ldg(data + k * kReadBlock);
    sum += v.x ^ v.y ^ v.z ^ v.w;
  }
  if (sum == 0x9e3779b9) *sink = sum;
}

static inline void enqueue_read(const void* data, std::size_t bytes, unsigned* sink,
                                Stream stream) {
  read_everything<<<blocks_for(bytes, kReadTileBytes), kReadBlock, 0, stream>>>(
      static_cast<const uint4*>(data), sink);
}

}  // namespace ladder
