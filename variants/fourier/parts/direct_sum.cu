#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

/// A card that drives a display kills a launch that takes seconds.
constexpr std::int64_t kTermsPerSlice = std::int64_t{1} << 33;
constexpr double kTightestTolerance = 1e-5;

__global__ void round_totals(Args args, const Complex<double>* totals) {
  const std::int64_t flat = thread_index();
  if (flat < volume(args.grid)) args.sums[flat] = totals[flat].as<float>();
}

}  // namespace

Launcher direct_sum(const Args& shapes, const ladder::Setup& setup, AddSlice add_slice) {
  if (shapes.tolerance < kTightestTolerance) {
    throw ladder::Unsupported("its terms are float32, which serve tolerances down to 1e-5");
  }
  const std::int64_t size = volume(shapes.grid);
  require_room(shapes, setup.card, static_cast<double>(size) * sizeof(Complex<double>));
  // A small grid leaves most of the card idle, so its launches are no shorter than this one's.
  constexpr std::int64_t kFullCard = 1 << 16;
  const std::int64_t atoms_per_slice =
      kChunk * ladder::ceil_div(kTermsPerSlice / kChunk, std::max(size, kFullCard));

  return [=, totals = DeviceBuffer<Complex<double>>(size)](const Args& args, Stream stream) {
    clear(totals, stream);
    for (std::int64_t first = 0; first < args.atoms; first += atoms_per_slice) {
      add_slice(args, {first, std::min(first + atoms_per_slice, args.atoms), totals.data()},
                stream);
    }
    round_totals<<<blocks_for(size, kBlock), kBlock, 0, stream>>>(args, totals.data());
  };
}

}  // namespace fourier
