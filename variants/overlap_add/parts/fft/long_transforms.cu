#include <tuple>
#include <utility>

#include "ladder/kernel_tools.cuh"
#include "variants/overlap_add/parts/fft/long_transforms.cuh"
#include "variants/overlap_add/parts/fft/points.cuh"

namespace overlap_add {
namespace {

/// Two frequencies, which move in one load or store. A spectrum is [pair of a lane][lane].
struct alignas(2 * sizeof(Complex)) Pair {
  Complex first, second;
};

/// Which lane of which transform a thread is. Neighbouring threads are the same lane of `abreast`
/// transforms. They can change seats at an exchange for free: so interleaved signals are read and
/// written side by side in the *outer* seats, and spectra one by one in the *inner* ones.
template <int kLength>
struct Seat {
  static constexpr unsigned kLanes = kLength / kRadix;

  unsigned lane;
  unsigned transform;
  Complex* cells;

  __device__ Seat(const TransformBlock& block, unsigned abreast)
      : lane(threadIdx.x / abreast % kLanes) {
    extern __shared__ Complex shared[];
    const unsigned slot = threadIdx.x / abreast / kLanes * abreast + threadIdx.x % abreast;
    transform = blockIdx.x * block.slots + slot;
    cells = shared + slot * block.pitch;
  }

  template <int kSpan>
  __device__ FftPass<kSpan> pass() const {
    return {lane, cells};
  }
};

/// The passes from kSpan down: from shared memory to a spectrum in registers.
template <int kSpan, class Seat>
__device__ void apply_passes(const Seat& seat, Complex (&points)[kRadix]) {
  const FftPass<kSpan> pass = seat.template pass<kSpan>();
  __syncthreads();
  pass.read(points);
  pass.apply(points);
  if constexpr (!FftPass<kSpan>::kIsLast) {
    pass.write(points);
    apply_passes<kSpan / kRadix>(seat, points);
  }
}

template <int kSpan, class Seat>
__device__ void undo_passes(const Seat& seat, Complex (&points)[kRadix]) {
  const FftPass<kSpan> pass = seat.template pass<kSpan>();
  if constexpr (!FftPass<kSpan>::kIsLast) {
    undo_passes<kSpan / kRadix>(seat, points);
    pass.read(points);
  }
  pass.undo(points);
  pass.write(points);
  __syncthreads();
}

template <int kLength>
__global__ void __launch_bounds__(TransformBlock::kMostThreads, 1)
    cut_and_transform(Args args, Segments segments, Stretch stretch, TransformBlock block,
                      Complex* spectra) {
  constexpr int kLanes = kLength / kRadix;
  const Seat<kLength> outer(block, block.abreast), inner(block, 1);
  const std::int64_t segment = stretch.first_segment + outer.transform / args.sources;
  Complex points[kRadix];
  ladder::await_previous_kernel();
  load_points<kLanes>(args.signal(outer.transform % args.sources),
                      segments.first_sample(segment, 0) + outer.lane, points);
  outer.template pass<kLength>().apply(points);
  outer.template pass<kLength>().write(points);
  apply_passes<kLength / kRadix>(inner, points);

  if (inner.transform >= stretch.transforms) return;
  Pair* to =
      reinterpret_cast<Pair*>(spectra + std::int64_t{inner.transform} * kLength) + inner.lane;
  for (int i = 0; i < kRadix / 2; ++i) to[i * kLanes] = {points[2 * i], points[2 * i + 1]};
}

template <int kLength>
__global__ void __launch_bounds__(TransformBlock::kMostThreads, 1)
    undo_and_crop(Args args, Segments segments, Stretch stretch, TransformBlock block,
                  const Complex* spectra, const Complex* filters) {
  constexpr int kLanes = kLength / kRadix;
  const Seat<kLength> inner(block, 1);
  const auto spectrum = [&](const Complex* all, std::int64_t index) {
    return reinterpret_cast<const Pair*>(all + index * kLength) + inner.lane;
  };
  const unsigned transform = min(inner.transform, stretch.transforms - 1);
  Complex points[kRadix] = {};
  ladder::await_previous_kernel();
  if (filters == nullptr) {
    for (int i = 0; i < kRadix / 2; ++i) {
      const Pair pair = spectrum(spectra, transform)[i * kLanes];
      points[2 * i] = pair.first;
      points[2 * i + 1] = pair.second;
    }
  } else {
    const Pair* inputs = spectrum(spectra, std::int64_t{transform / args.branches} * args.sources);
    const Pair* factors = spectrum(filters, transform % args.branches);
#pragma unroll 1
    for (int row = 0; row < static_cast<int>(segments.rows); ++row) {
      for (int i = 0; i < kRadix / 2; ++i) {
        const Pair input = inputs[i * kLanes], factor = factors[i * kLanes];
        points[2 * i].add_product(factor.first, input.first);
        points[2 * i + 1].add_product(factor.second, input.second);
      }
      inputs += kLength / 2;
      factors += std::int64_t{args.branches} * (kLength / 2);
    }
  }
  undo_passes<kLength / kRadix>(inner, points);

  const Seat<kLength> outer(block, block.abreast);
  if (outer.transform >= stretch.transforms) return;
  outer.template pass<kLength>().read(points);
  outer.template pass<kLength>().undo(points);
  store_points<kLanes>(points, segments, stretch.first_segment + outer.transform / args.branches,
                       outer.lane, args.outputs(outer.transform % args.branches));
}

template <std::size_t... kIndex>
auto kernels_for(int points, std::index_sequence<kIndex...>) {
  const std::array kernels{
      std::pair{&cut_and_transform<kLongPoints[kIndex]>, &undo_and_crop<kLongPoints[kIndex]>}...};
  return kernels.at(std::ranges::find(kLongPoints, points) - kLongPoints.begin());
}

}  // namespace

LongTransforms::LongTransforms(const LongPlan& plan, const ladder::Card& card) : plan_(plan) {
  std::tie(forward_, inverse_) =
      kernels_for(plan.points, std::make_index_sequence<kLongPoints.size()>{});
  // The card's limit rather than this plan's need, as other plans use the same kernels.
  ladder::allow_shared_bytes(forward_, card.shared_bytes_per_block);
  ladder::allow_shared_bytes(inverse_, card.shared_bytes_per_block);
}

void LongTransforms::forward(const Args& args, const Segments& segments, Stretch stretch,
                             Complex* spectra, ladder::Chain chain) const {
  const TransformBlock block = plan_.forward_block(args);
  chain.launch(forward_, blocks_for(stretch.transforms, block.slots), block.threads,
               block.shared_bytes(), args, segments, stretch, block, spectra);
}

void LongTransforms::inverse(const Args& args, const Segments& segments, Stretch stretch,
                             const Complex* spectra, const Complex* filters,
                             ladder::Chain chain) const {
  const TransformBlock block = plan_.inverse_block(args);
  chain.launch(inverse_, blocks_for(stretch.transforms, block.slots), block.threads,
               block.shared_bytes(), args, segments, stretch, block, spectra, filters);
}

}  // namespace overlap_add
