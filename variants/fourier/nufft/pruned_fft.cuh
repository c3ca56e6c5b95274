// Stage 3 of the tensor-core NUFFT: an FFT along each axis in turn, in place. Each pass keeps and
// corrects only the wanted frequencies, so the next has fewer lines; the last writes the sums.
#pragma once

#include "variants/fourier/nufft/chain.cuh"
#include "variants/fourier/nufft/line_fft.hpp"
#include "variants/fourier/nufft/plan.hpp"

namespace fourier {

class PrunedFft {
 public:
  /// It has code for short lines only, and a bundle of them must fit in shared memory.
  static bool serves(const Plan& plan, const ladder::Card& card);

  /// The sums are divided by `gain`.
  PrunedFft(const Plan& plan, double gain, const ladder::Card& card);

  /// Overwrites `cells`, a tiled FineGrid. The sums are multiplied by `*scale`, in device memory.
  void enqueue(Complex<float>* cells, Complex<float>* sums, const float* scale, Chain chain) const;

 private:
  Plan plan_;
  Triple<LineFft> lines_;
  Triple<DeviceBuffer<Complex<float>>> twiddles_;
  Triple<DeviceBuffer<float>> corrections_;
};

}  // namespace fourier
