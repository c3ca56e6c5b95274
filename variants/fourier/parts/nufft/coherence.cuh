// How much the atoms pile up in single cells. That bounds the power in their Bragg peaks, wherever
// in k those are (the large sieve inequality), so it tells whether a plan was accurate enough.
#pragma once

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {

class CoherenceMeter {
 public:
  void enqueue(const Sorted& sorted, Stream stream) const;

  /// The atoms that an atom shares its cell with, by weight. Times cells_per_k, that is the
  /// coherence that ErrorModel takes. Valid once the stream is done.
  double pile_up() const;

 private:
  ladder::PinnedBuffer<Tally> report_{1};
};

}  // namespace fourier
