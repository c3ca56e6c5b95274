#pragma once

#include "ladder/cuda.cuh"

namespace ladder {

/// Copies pageable memory through two pinned staging buffers. The driver would stage it on one
/// core, at a fraction of the bus's rate; here all cores fill or empty one buffer while the other
/// is copied.
class PinnedStaging {
 public:
  static bool pays_for(std::size_t bytes);

  void upload(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const;
  void download(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const;

 private:
  static constexpr std::size_t kChunk = 2 << 20;

  struct Buffer {
    PinnedBuffer<std::byte> chunk{kChunk};
    /// Follows the last copy to or from the chunk.
    OwnedEvent copied = make_event(cudaEventDisableTiming);
  };

  const Buffer& buffer_for(std::size_t offset) const { return buffers_[offset / kChunk % 2]; }

  Buffer buffers_[2];
};

}  // namespace ladder
