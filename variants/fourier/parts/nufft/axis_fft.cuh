// One pass of 11_pruned_fft.cu, which `one_axis` uses on its own.
#pragma once

#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/line_fft.hpp"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

/// The tables of the pass along one axis.
class AxisFft {
 public:
  /// It serves the lengths of shape_line, if a block's lines fit in shared memory.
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

}  // namespace fourier
