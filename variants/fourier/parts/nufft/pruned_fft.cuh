// Stage 3 of the tensor-core NUFFT: an FFT along each axis in turn, in place. Each pass keeps and
// corrects only the wanted frequencies, so the next has fewer lines; the last writes the sums.
#pragma once

#include "ladder/chain.cuh"
#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/line_fft.hpp"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

using ladder::await_previous_kernel;
using ladder::Chain;

/// The tables of the pass along one axis.
class AxisFft {
 public:
  /// It serves the lengths of shape_line, if a bundle of lines fits in shared memory.
  static bool serves(int length, const ladder::Card& card);

  /// Along x, the sums are divided by `gain`.
  AxisFft(const Plan& plan, int axis, double gain, const ladder::Card& card);

  const LineFft& line() const { return line_; }
  const float* corrections() const { return corrections_.data(); }

  /// The only pass, where the other axes are done already. `planes` holds one plane of the `grid`
  /// for each fine cell along `axis`, and fewer than 2^31 values in all.
  void enqueue_alone(Complex<float>* planes, Complex<float>* sums, const Index& grid, int axis,
                     Stream stream) const;

 private:
  LineFft line_;
  DeviceBuffer<Complex<float>> twiddles_;
  DeviceBuffer<Complex<float>> shifts_;
  DeviceBuffer<float> corrections_;
};

class PrunedFft {
 public:
  /// It needs an AxisFft for each axis, and counts cells in 32 bits.
  static bool serves(const Plan& plan, const ladder::Card& card);

  /// The sums are divided by `gain`.
  PrunedFft(const Plan& plan, double gain, const ladder::Card& card);

  /// Overwrites `cells`, a tiled FineGrid. The sums are multiplied by `*scale`, in device memory.
  void enqueue(Complex<float>* cells, Complex<float>* sums, const float* scale, Chain chain) const;

 private:
  Plan plan_;
  Triple<AxisFft> axes_;
  /// A second fine grid, for the passes that are in parts.
  DeviceBuffer<Complex<float>> spare_;
};

}  // namespace fourier
