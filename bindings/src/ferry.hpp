#pragma once

#include "ladder/cuda.cuh"

namespace ladder::library {

/// Carries pageable memory over the bus. The driver would copy it to pinned memory on one core, at
/// a fraction of the bus's rate; here all cores fill or empty one piece while the other travels.
class Ferry {
 public:
  static bool pays_for(std::size_t bytes);

  void upload(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const;
  void download(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const;

 private:
  static constexpr std::size_t kPiece = 2 << 20;

  struct Berth {
    PinnedBuffer<std::byte> piece{kPiece};
    /// Follows the last copy to or from the piece.
    OwnedEvent crossed = make_event(cudaEventDisableTiming);
  };

  const Berth& berth_for(std::size_t offset) const { return berths_[offset / kPiece % 2]; }

  Berth berths_[2];
};

}  // namespace ladder::library
