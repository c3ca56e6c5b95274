// On a short signal `gather` has too few outputs to fill the card, and each thread waits on a long
// chain of loads. Here a block shares out the delays of one frame, so that all loads are in flight
// at once, and adds up with shuffles. Watch: occupancy on `post`.
#include "variants/overlap_add/parts/bank.cuh"
#include "variants/overlap_add/parts/shuffle_sum.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

constexpr int kMaxWarps = 8;
/// A warp's lanes are a group's branches times this many delays.
constexpr int kDelaysPerWarp = kWarpSize / kGroup;
/// The sources that a thread loads before it waits.
constexpr int kInFlight = 4;

/// The terms of one branch at one delay.
__device__ ladder::Complex<double> sum_sources(const Args& args, const Complex* taps,
                                               std::int64_t d) {
  const std::int64_t next_source = bank_start(args, 0, 1);
  const int A = args.A, B = args.B;
  ladder::Complex<double> total{};  // `best` relies on this variant for the longest sums.
#pragma unroll 1
  for (int a = 0; a < A; ++a) {
    const Complex* samples = &args.signal(a, 0)[d];
#pragma unroll 1
    for (int b = 0; b < B; b += kInFlight) {
      Complex tap[kInFlight] = {}, sample[kInFlight] = {}, sum{};
      for (int i = 0; i < kInFlight; ++i) {
        if (b + i >= B) continue;
        tap[i] = taps[(a * B + b + i) * next_source];
        sample[i] = samples[b + i];
      }
      for (int i = 0; i < kInFlight; ++i) sum.add_product(tap[i], sample[i]);
      total += sum.as<double>();
    }
  }
  return total;
}

__global__ void __launch_bounds__(kMaxWarps* kWarpSize)
    reduce_frame(Args args, Grid grid, const Complex* bank) {
  __shared__ Complex warp_sums[kMaxWarps * kGroup];
  const int member = threadIdx.x % kGroup;
  const std::int64_t frame = grid.piece();
  const Complex* taps = bank + bank_start(args, grid.group(), 0) + member;
  const auto outputs = args.outputs(grid.group() * kGroup + member);

  const int first = max(frame - args.D + 1, std::int64_t{0});
  const int end = min(frame + 1, std::int64_t{args.delays});
  ladder::Complex<double> total{};
#pragma unroll 1
  for (int delay = first + threadIdx.x / kGroup; delay < end; delay += blockDim.x / kGroup) {
    total += sum_sources(args, taps + std::int64_t{delay} * kGroup, frame - delay);
  }

  Complex sum = shuffle_sum<kGroup>(total.as<float>());
  if (threadIdx.x % kWarpSize < kGroup) warp_sums[threadIdx.x / kWarpSize * kGroup + member] = sum;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  sum = {};
  for (int i = 0; i < kMaxWarps * kGroup; i += kWarpSize) {
    if (i + threadIdx.x < blockDim.x / kDelaysPerWarp) sum += warp_sums[i + threadIdx.x];
  }
  sum = shuffle_sum<kGroup>(sum);
  if (threadIdx.x < kGroup && outputs.has(frame)) outputs[frame] = sum;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return warp_reduction(shapes, static_cast<int>(setup.knobs.integer("warps")));
}

const AddVariant variant({.name = "warp_reduction",
                          .parent = "gather",
                          .change = "a block shares each sum, and adds up by shuffles",
                          .techniques = {"reduction"},
                          .contender = true,
                          .knobs = {{.name = "warps",
                                     .value = 0,
                                     .help = "warps per frame; 0 picks by shape",
                                     .minimum = 0,
                                     .maximum = kMaxWarps}},
                          .flops = direct_flops,
                          .sources = {"parts/bank.cuh", "parts/shuffle_sum.cuh"}},
                         prepare);

}  // namespace

Launcher warp_reduction(const Args& shapes, int warps) {
  const std::int64_t overlapping = std::min<std::int64_t>(shapes.delays, shapes.D);
  if (warps == 0) warps = std::min<std::int64_t>(kMaxWarps, ceil_div(overlapping, kDelaysPerWarp));
  const Grid grid(shapes);
  const unsigned blocks = grid.blocks(shapes.frames);
  return [=, bank = make_bank(shapes)](const Args& args, Stream stream) {
    reduce_frame<<<blocks, warps * kWarpSize, 0, stream>>>(args, grid, bank.data());
  };
}

}  // namespace overlap_add
