// The FFT of the whole fine grid by cuFFT, then a kernel that picks and corrects the wanted sums.
#pragma once

#include "ladder/cufft.cuh"
#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

/// Real is float or double.
template <class Real>
class LibraryFft {
 public:
  /// The sums are divided by `gain`.
  explicit LibraryFft(const Plan& plan, double gain = 1);

  /// Overwrites `cells`. The sums are multiplied by `*scale`, in device memory, if that is given.
  void enqueue(Complex<Real>* cells, Complex<float>* sums, const float* scale, Stream stream) const;

 private:
  Plan plan_;
  Triple<DeviceBuffer<double>> corrections_;
  ladder::FftPlan fft_;
};

}  // namespace fourier
