// The steps of overlap-save as a block of 256 threads takes them. In a transform a thread is one of
// its sixteen lanes; in the products it owns one frequency.
#pragma once

#include "variants/overlap_add/parts/bank.cuh"
#include "variants/overlap_add/parts/fft/points.cuh"

namespace overlap_add {

static_assert(kBlock == kPoints);

/// The transforms that a block does side by side.
inline constexpr int kBatch = kBlock / kRadix;
static_assert(kBatch == kBatchRows * kTileSegments);

/// One frequency of a tile.
struct TileSums {
  Complex values[kTileSegments][kGroup] = {};

  /// Adds a row: `filter(member)` times each of `inputs`.
  template <class Filter>
  __device__ void add(const Complex (&inputs)[kTileSegments], const Filter& filter) {
#pragma unroll
    for (int member = 0; member < kGroup; ++member) {
      const Complex factor = filter(member);
      for (int i = 0; i < kTileSegments; ++i) values[i][member].add_product(factor, inputs[i]);
    }
  }

  /// Adds a row whose filter spectra are [member][frequency] in memory.
  __device__ void add_stored(const Complex (&inputs)[kTileSegments], const Complex* filters) {
    add(inputs, [&](int member) { return filters[member * kPoints + threadIdx.x]; });
  }
};

/// Lives in shared memory, and holds kBatches batches of transforms at a time.
template <int kBatches>
class Workspace {
 public:
  /// Of a batch, the transform that this thread works on. A warp spans a group, so that its
  /// outputs are contiguous.
  static __device__ int slot() {
    return threadIdx.x / (kGroup * kRadix) * kGroup + threadIdx.x % kGroup;
  }

  /// Synchronise before the first transform.
  __device__ void make_twiddles() {
    const int turn = threadIdx.x / kRadix * (threadIdx.x % kRadix);
    sincospif(2.0F * turn / kPoints, &twiddles_[threadIdx.x].im, &twiddles_[threadIdx.x].re);
  }

  /// This thread's share of the 256 values of `signal` from `first` on.
  static __device__ void load(Strided<const Complex> signal, std::int64_t first,
                              Complex (&points)[kRadix]) {
    load_points<kRadix>(signal, first + lane(), points);
  }

  /// Transforms a batch, whose results `spectrum` then gives.
  __device__ void forward(Complex (&points)[kRadix]) {
    __syncthreads();
    transform().start_forward(points, squares_[slot()]);
    __syncthreads();
    transform().finish_forward(squares_[slot()]);
    __syncthreads();
  }

  /// This thread's frequency of a transform.
  __device__ Complex& spectrum(int slot) { return squares_[slot].at(threadIdx.x); }

  /// Transforms the inputs of a tile's kBatchRows rows from `first_row` on, for `read_row`.
  __device__ void forward_rows(const Args& args, const Segments& segments,
                               std::int64_t first_segment, int first_row) {
    const int row = min(first_row + slot() % kBatchRows, static_cast<int>(segments.rows) - 1);
    const std::int64_t segment = first_segment + slot() / kBatchRows;
    Complex points[kRadix];
    load(args.signal(row % args.sources), segments.first_sample(segment, row / args.sources),
         points);
    forward(points);
  }

  __device__ void read_row(int row, Complex (&inputs)[kTileSegments]) {
    for (int i = 0; i < kTileSegments; ++i) inputs[i] = spectrum(i * kBatchRows + row);
  }

  /// Transforms a tile back and stores its valid frames. No thread may still be reading another's
  /// frequency.
  __device__ void finish_tile(const TileSums& sums, const Segments& segments,
                              std::int64_t first_segment, Strided<Complex> outputs) {
    constexpr int kAtOnce = kBatches * kBatch / kGroup;
#pragma unroll
    for (int first = 0; first < kTileSegments; first += kAtOnce) {
      if (first > 0) __syncthreads();
#pragma unroll
      for (int i = 0; i < kBatches * kBatch; ++i) {
        spectrum(i) = sums.values[first + i / kGroup][i % kGroup];
      }
      __syncthreads();
#pragma unroll
      for (int i = 0; i < kBatches; ++i) transform().start_inverse(squares_[i * kBatch + slot()]);
      __syncthreads();
#pragma unroll
      for (int i = 0; i < kBatches; ++i) {
        const int at = i * kBatch + slot();
        store(squares_[at], segments, first_segment + first + at / kGroup, outputs);
      }
    }
  }

 private:
  static __device__ int lane() { return threadIdx.x / kGroup % kRadix; }
  __device__ TransformLane transform() const { return {lane(), twiddles_}; }

  __device__ void store(Square& square, const Segments& segments, std::int64_t segment,
                        Strided<Complex> outputs) {
    Complex points[kRadix];
    transform().finish_inverse(square, points);
    store_points<kRadix>(points, segments, segment, lane(), outputs);
  }

  Square squares_[kBatches * kBatch];
  Complex twiddles_[kPoints];
};

/// The outputs of the branch that this thread transforms.
__device__ inline Strided<Complex> own_outputs(const Args& args, int group) {
  return args.outputs(group * kGroup + threadIdx.x % kGroup);
}

}  // namespace overlap_add
