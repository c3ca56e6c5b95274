// Spectra in device memory: the filters', made once, and the inputs', made at each launch.
#pragma once

#include "ladder/chain.cuh"
#include "variants/overlap_add/parts/fft/block.cuh"

namespace overlap_add {

/// The values of one row of a group's filter spectra: [member][frequency].
inline constexpr int kFilterRow = kGroup * kPoints;

/// Each block transforms a batch of the signals that `load(index, points)` gives.
template <class Load>
__global__ void __launch_bounds__(kBlock) transform_all(Load load, Complex* spectra) {
  __shared__ Workspace<1> workspace;
  const std::int64_t first = std::int64_t{blockIdx.x} * kBatch;
  Complex points[kRadix];
  ladder::await_previous_kernel();
  load(first + workspace.slot(), points);
  workspace.make_twiddles();
  workspace.forward(points);
  for (int slot = 0; slot < kBatch; ++slot) {
    spectra[(first + slot) * kPoints + threadIdx.x] = workspace.spectrum(slot);
  }
}

inline DeviceBuffer<Complex> room_for_batches(unsigned blocks) {
  return DeviceBuffer<Complex>(std::int64_t{blocks} * kBatch * kPoints);
}

/// [group][row][member][frequency], scaled so that the inverse transform need not be.
DeviceBuffer<Complex> make_filter_spectra(const Args& shapes, const Segments& segments);

/// [segment][source][frequency], from the first that any part needs. A segment's rows are
/// consecutive, and a tile may start at any segment. `shared_spectra` defines it.
class InputSpectra {
 public:
  InputSpectra(const Sizes& sizes, const Segments& segments);

  const Complex* enqueue(const Args& args, Stream stream) const;

 private:
  Segments segments_;
  unsigned blocks_;
  DeviceBuffer<Complex> spectra_;
};

/// This thread's frequency of a tile's input spectra.
struct TileInputs {
  const Complex* first;
  std::int64_t next_segment;

  __device__ TileInputs(const Complex* spectra, const Sizes& sizes, std::int64_t first_segment)
      : next_segment(std::int64_t{sizes.sources} * kPoints) {
    first = spectra + first_segment * next_segment + threadIdx.x;
  }

  __device__ void load(std::int64_t row, Complex (&inputs)[kTileSegments]) const {
    for (int i = 0; i < kTileSegments; ++i) inputs[i] = first[i * next_segment + row * kPoints];
  }

  /// Adds the rows from `row` on, with both factors read from global memory.
  __device__ void add_rows(std::int64_t row, std::int64_t end, const Complex* filters,
                           TileSums& sums) const {
    for (; row < end; ++row) {
      Complex inputs[kTileSegments];
      load(row, inputs);
      sums.add_stored(inputs, filters + row * kFilterRow);
    }
  }
};

/// The arithmetic of overlap-save, with each input segment transformed once.
ladder::Flops fft_flops(const ladder::Parameters& parameters);

}  // namespace overlap_add
