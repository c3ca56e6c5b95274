// In `registers` every thread loads every atom and folds its phases into one turn (range
// reduction). Here a block loads a tile of atoms with coalesced reads, folds each once, and shares
// them. Watch: instructions executed.
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

__global__ void __launch_bounds__(kChunk) add_from_shared_tile(Args args, Slice slice) {
  __shared__ Phases phases[kChunk];
  __shared__ float weights[kChunk];
  const std::int64_t flat = thread_index();
  const Index k = unflatten(flat, args.grid);
  Complex<double> total{};
  for (std::int64_t chunk = slice.first; chunk < slice.end; chunk += kChunk) {
    const int count = static_cast<int>(slice.chunk_end(chunk) - chunk);
    if (threadIdx.x < count) {
      phases[threadIdx.x] = args.phases(chunk + threadIdx.x);
      weights[threadIdx.x] = static_cast<float>(args.weight(chunk + threadIdx.x));
    }
    __syncthreads();
    Complex<float> sum{};
    for (int i = 0; i < count; ++i) sum += phasor<float>(phases[i].at(k)) * weights[i];
    total += sum.as<double>();
    __syncthreads();
  }
  if (flat < volume(args.grid)) slice.totals[flat] += total;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_sum(shapes, setup, [](const Args& args, const Slice& slice, Stream stream) {
    add_from_shared_tile<<<blocks_for(volume(args.grid), kChunk), kChunk, 0, stream>>>(args, slice);
  });
}

const AddVariant variant({.name = "shared_tile",
                          .parent = "registers",
                          .change = "a block loads and folds a tile of atoms once",
                          .techniques = {"coalesced", "on_chip"},
                          .cost = count_terms,
                          .sources = {"02_naive.cu", "parts/direct_sum.cuh"}},
                         prepare);

}  // namespace
}  // namespace fourier
