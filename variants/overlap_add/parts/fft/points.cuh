// A thread's sixteen points of a segment, on their way from z and to x.
#pragma once

#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/fft/transform.hpp"

namespace overlap_add {

/// Leaves L1 to the filters' spectra.
__device__ inline Complex load_once(const Complex* from) {
  Complex value;
  asm volatile("ld.global.nc.L1::no_allocate.v2.f32 {%0, %1}, [%2];"
               : "=f"(value.re), "=f"(value.im)
               : "l"(from));
  return value;
}

/// Marks the line as the first to leave L2, so that outputs do not push the spectra out.
__device__ inline void store_once(Complex* to, Complex value) {
  __stcs(reinterpret_cast<float2*>(to), {value.re, value.im});
}

/// Loads the samples `first`, `first + kApart` and so on, with zeros for those that do not exist.
template <int kApart>
__device__ void load_points(Strided<const Complex> signal, std::int64_t first,
                            Complex (&points)[kRadix]) {
  const Window window(first, 0, signal.size);
  const Complex* from = &signal[first];
  for (int i = 0; i < kRadix; ++i, from += kApart * signal.stride) {
    points[i] = window.has(i * kApart) ? load_once(from) : Complex{};
  }
}

/// Stores a lane's valid frames of a segment.
template <int kApart>
__device__ void store_points(const Complex (&points)[kRadix], const Segments& segments,
                             std::int64_t segment, int lane, Strided<Complex> outputs) {
  const std::int64_t first = segments.first_frame(segment);
  const Window window(first + lane, first + segments.overlap, outputs.size);
  Complex* to = &outputs[first + lane];
  for (int i = 0; i < kRadix; ++i, to += kApart * outputs.stride) {
    if (window.has(i * kApart)) store_once(to, points[i]);
  }
}

}  // namespace overlap_add
