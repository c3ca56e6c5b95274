#include "variants/overlap_add/parts/fft/spectra.cuh"

namespace overlap_add {
namespace {

struct LoadFilter {
  Sizes sizes;
  Segments segments;
  const Complex* bank;

  __device__ void operator()(std::int64_t index, Complex (&points)[kRadix]) const {
    const std::int64_t row = index / kGroup % segments.rows, group = index / kGroup / segments.rows;
    const int first = segments.first_delay(row / sizes.sources);
    const int end = group < count_groups(sizes) ? min(sizes.delays, first + kPoints / 2) : 0;
    const Complex* taps = bank + bank_start(sizes, group, row % sizes.sources) + index % kGroup;
    Workspace<1>::load({taps, kGroup, end}, first, points);
    for (Complex& point : points) point = point * (1.0F / kPoints);
  }
};

}  // namespace

DeviceBuffer<Complex> make_filter_spectra(const Args& shapes, const Segments& segments) {
  const unsigned blocks = blocks_for(count_groups(shapes) * segments.rows * kGroup, kBatch);
  DeviceBuffer<Complex> spectra = room_for_batches(blocks);
  const DeviceBuffer<Complex> bank = make_bank(shapes);
  transform_all<<<blocks, kBlock>>>(LoadFilter{shapes, segments, bank.data()}, spectra.data());
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
  return spectra;
}

ladder::Flops fft_flops(const ladder::Parameters& parameters) {
  constexpr int kTransformFlops = 5 * 8;  // 5 log2(n) for each point
  const Sizes sizes = Sizes::of(parameters);
  const Segments segments(sizes);
  const double products = 8.0 * segments.rows * sizes.branches;
  const double transforms = 1.0 * kTransformFlops * (1.0 * sizes.sources + sizes.branches);
  return {.fp32 = (products + transforms) * kPoints * segments.count};
}

}  // namespace overlap_add
