#pragma once

#include <array>
#include <optional>

#include "ladder/cuda.cuh"

namespace ladder {

/// Copies between pageable memory and the card. The driver would stage a copy on one core, at a
/// fraction of the bus's rate; here all cores fill or empty one pinned staging buffer while the
/// others cross the bus.
class PinnedStaging {
 public:
  /// `from` may be reused on return, and `to` is ready in the order of `stream`.
  void upload(void* to, const void* from, std::size_t bytes, Stream stream);
  /// `to` is ready once `stream` is idle.
  void download(void* to, const void* from, std::size_t bytes, Stream stream);

 private:
  struct Buffer {
    PinnedBuffer<std::byte> chunk;
    /// Follows the last copy to or from the chunk.
    OwnedEvent copied = make_event(cudaEventDisableTiming);
  };

  /// The size of the chunks for such a copy, with the buffers to hold them; 0 if it is not worth
  /// staging.
  std::size_t prepare(std::size_t bytes);

  std::array<std::optional<Buffer>, 3> ring_;
  std::size_t capacity_ = 0;
};

}  // namespace ladder
