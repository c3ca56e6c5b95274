// The design as asked: a thread per k walks the atoms and adds each term into global memory.
#include <algorithm>

#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

/// Adds the terms of the atoms [first, end) to `totals`. A running sum in float drifts, so after
/// each chunk of atoms it is added to the total, which is in double, and starts again.
__global__ void add_in_global_memory(Args args, std::int64_t first, std::int64_t end,
                                     Complex<double>* totals) {
  const std::int64_t flat = thread_index();
  if (flat >= volume(args.grid)) return;
  const Index k = unflatten(flat, args.grid);
  for (std::int64_t chunk = first; chunk < end; chunk += kChunk) {
    args.sums[flat] = {};
    for (std::int64_t atom = chunk; atom < min(chunk + kChunk, end); ++atom) {
      args.sums[flat] += args.term<float>(atom, k);
    }
    totals[flat] += args.sums[flat].as<double>();
  }
}

__global__ void round_totals(Args args, const Complex<double>* totals) {
  const std::int64_t flat = thread_index();
  if (flat < volume(args.grid)) args.sums[flat] = totals[flat].as<float>();
}

void launch_slice(const Args& args, const Slice& slice, Stream stream) {
  const unsigned blocks = blocks_for(volume(args.grid), kBlock);
  add_in_global_memory<<<blocks, kBlock, 0, stream>>>(args, slice.first, slice.end, slice.totals);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_sum(shapes, setup, launch_slice);
}

const AddVariant variant({.name = "naive",
                          .change = "a thread per k adds into global memory",
                          .techniques = {"naive"},
                          .cost = count_terms},
                         prepare);

}  // namespace

/// The host side, which the other direct sums use too.
Launcher direct_sum(const Args& shapes, const ladder::Setup& setup, AddSlice add_slice) {
  constexpr double kTightestTolerance = 1e-5;
  if (shapes.tolerance < kTightestTolerance) {
    throw ladder::Unsupported("its terms are float32, which serve tolerances down to 1e-5");
  }
  const std::int64_t size = volume(shapes.grid);
  require_room(shapes, setup.card, static_cast<double>(size) * sizeof(Complex<double>));
  // A card that drives a display kills a launch that takes seconds, so the atoms go in slices.
  constexpr std::int64_t kTermsPerSlice = std::int64_t{1} << 33;
  // A small grid leaves most of the card idle, so its launches are no shorter than this one's.
  constexpr std::int64_t kFullCard = 1 << 16;
  const std::int64_t atoms_per_slice =
      kChunk * ladder::ceil_div(kTermsPerSlice / kChunk, std::max(size, kFullCard));

  return [=, totals = DeviceBuffer<Complex<double>>(size)](const Args& args, Stream stream) {
    check(cudaMemsetAsync(totals.data(), 0, totals.bytes(), stream));
    for (std::int64_t first = 0; first < args.atoms; first += atoms_per_slice) {
      add_slice(args, {first, std::min(first + atoms_per_slice, args.atoms), totals.data()},
                stream);
    }
    round_totals<<<blocks_for(size, kBlock), kBlock, 0, stream>>>(args, totals.data());
  };
}

}  // namespace fourier
