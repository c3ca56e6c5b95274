// The filters' spectra in natural order, for the peers.
#pragma once

#include "ladder/cufft.cuh"
#include "variants/overlap_add/parts/device.cuh"

namespace overlap_add {

inline void transform(const ladder::FftPlan& plan, const DeviceBuffer<Complex>& values,
                      int direction, Stream stream) {
  auto* data = reinterpret_cast<cufftComplex*>(values.data());
  ladder::check(cufftExecC2C(plan.on(stream), data, data, direction));
}

/// [source][branch][point], scaled so that the inverse transform need not be.
inline DeviceBuffer<Complex> spectra_by_cufft(const Args& shapes, int points) {
  const std::int64_t count = std::int64_t{shapes.sources} * shapes.branches;
  std::vector<Complex> taps((count + kGroup) * points);  // Kernels read whole groups.
  for (std::int64_t i = 0; i < count; ++i) {
    for (int delay = 0; delay < shapes.delays; ++delay) {
      taps[i * points + delay] =
          shapes.tap(i % shapes.branches, i / shapes.branches, delay) * (1.0F / points);
    }
  }
  DeviceBuffer<Complex> spectra(taps);
  const ladder::FftPlan plan({points}, CUFFT_C2C, count);
  transform(plan, spectra, CUFFT_FORWARD, nullptr);
  check(cudaStreamSynchronize(nullptr));
  return spectra;
}

}  // namespace overlap_add
