// With few branches and many sources, most lanes of `warp_reduction` have no branch, and the others
// wait on a long chain of loads. Here a block takes two branches at four frames, and its threads
// split the sources as well as the delays. Watch: the time with B=20 C=2 hop=1 on a short signal.
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/shuffle_sum.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

constexpr int kBranches = SplitTerms::kBranches, kFrames = SplitTerms::kFrames;
constexpr int kRun = SplitTerms::kRun, kThreads = SplitTerms::kThreads;

/// They move in one load.
struct alignas(kBranches * sizeof(Complex)) Taps {
  Complex of[kBranches];
};

/// [pair of branches][delay][source], with zeros up to a whole run of delays.
DeviceBuffer<Taps> make_taps(const Args& shapes, const SplitTerms& split) {
  std::vector<Taps> taps;
  for (int branch = 0; branch < shapes.branches; branch += kBranches) {
    for (int delay = 0; delay < split.runs * kRun; ++delay) {
      for (int source = 0; source < shapes.sources; ++source)
        taps.push_back({shapes.tap(branch, source, delay), shapes.tap(branch + 1, source, delay)});
    }
  }
  return DeviceBuffer<Taps>(taps);
}

using Sums = Complex[kBranches][kFrames];

/// The terms of a run of delays, which share their samples. `oldest` is the first of those.
__device__ void add_run(const Taps* taps, int sources, Strided<const Complex> signal,
                        std::int64_t oldest, Sums& sums) {
  Complex samples[kRun + kFrames - 1];
  const Window window(oldest, 0, signal.size);
  for (int i = 0; i < kRun + kFrames - 1; ++i)
    samples[i] = window.has(i) ? signal[oldest + i] : Complex{};
  for (int delay = 0; delay < kRun; ++delay) {
    const Taps tap = taps[std::int64_t{delay} * sources];
    for (int b = 0; b < kBranches; ++b) {
      for (int i = 0; i < kFrames; ++i)
        sums[b][i].add_product(tap.of[b], samples[kRun - 1 - delay + i]);
    }
  }
}

__global__ void __launch_bounds__(kThreads)
    sum_split_terms(Args args, SplitTerms split, const Taps* taps) {
  constexpr int kOutputs = kBranches * kFrames, kWarps = kThreads / kWarpSize;
  static_assert(kOutputs <= kWarps);
  __shared__ Complex parts[kOutputs][kThreads];
  const int pair = blockIdx.x % split.pairs;
  const std::int64_t frame = std::int64_t{blockIdx.x / split.pairs} * kFrames;
  // Only these runs meet a sample.
  const int first = max(frame - args.D + 1, std::int64_t{0}) / kRun;
  const int end = min(ceil_div(frame + kFrames, kRun), std::int64_t{split.runs});
  const int along = threadIdx.x / split.across;
  taps += std::int64_t{pair} * split.runs * kRun * args.sources;

  Sums sums = {};
  for (int source = threadIdx.x % split.across; source < args.sources && along < split.along;
       source += split.across) {
    const Strided<const Complex> signal = args.signal(source);
#pragma unroll 2
    for (int run = first + along; run < end; run += split.along) {
      add_run(taps + std::int64_t{run} * kRun * args.sources + source, args.sources, signal,
              frame - std::int64_t{run} * kRun - (kRun - 1), sums);
    }
  }
  for (int i = 0; i < kOutputs; ++i) parts[i][threadIdx.x] = sums[i / kFrames][i % kFrames];
  __syncthreads();

  const int output = threadIdx.x / kWarpSize, lane = threadIdx.x % kWarpSize;
  if (output >= kOutputs) return;
  Complex sum{};
  for (int i = 0; i < kWarps; ++i) sum += parts[output][i * kWarpSize + lane];
  sum = shuffle_sum<1>(sum);
  const Strided<Complex> outputs = args.outputs(pair * kBranches + output / kFrames);
  if (lane == 0 && outputs.has(frame + output % kFrames)) outputs[frame + output % kFrames] = sum;
}

Launcher prepare(const Args& shapes, const ladder::Setup&) { return split_terms(shapes); }

const AddVariant variant({.name = "split_terms",
                          .parent = "warp_reduction",
                          .change = "threads split the sources as well as the delays",
                          .techniques = {"reduction"},
                          .contender = true,
                          .flops = direct_flops,
                          .sources = {"parts/shuffle_sum.cuh", "parts/tiling.hpp"}},
                         prepare);

}  // namespace

Launcher split_terms(const Args& shapes) {
  const SplitTerms split(shapes);
  if (!split.is_accurate(shapes)) {
    throw ladder::Unsupported("a thread would add over " + std::to_string(kMostTerms) +
                              " terms in float");
  }
  const unsigned blocks = blocks_for(split.blocks(shapes), 1);
  return [=, taps = make_taps(shapes, split)](const Args& args, Stream stream) {
    sum_split_terms<<<blocks, kThreads, 0, stream>>>(args, split, taps.data());
  };
}

}  // namespace overlap_add
