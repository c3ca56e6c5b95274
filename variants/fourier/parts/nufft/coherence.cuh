// How much the atoms pile up in single cells. That bounds the power in their Bragg peaks, wherever
// in k those are (the large sieve inequality), so it tells whether a plan was accurate enough.
#pragma once

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {

class CoherenceMeter {
 public:
  void enqueue(const Sorted& sorted, Stream stream) const;

  /// The coherence that ErrorModel takes. Valid once the stream is done.
  double read(const Plan& plan) const;

 private:
  ladder::PinnedBuffer<Tally> report_{1};
};

}  // namespace fourier
