#include <cub/block/block_reduce.cuh>

#include "ladder/random.hpp"
#include "variants/fourier/parts/nufft/coherence.cuh"

namespace fourier {
namespace {

constexpr int kWarps = kBlock / kWarpSize;
constexpr int kBinCells = kBinSide * kBinSide * kBinSide;
/// A bin with more atoms is judged by a random sample.
constexpr int kMaxSamples = 128;
constexpr unsigned kMaxBlocks = 1024;

/// This lane's share of Tally::pairs for one bin. `loads` is the |strength| in each of its cells,
/// and is zero before and after.
__device__ float count_pairs(const Sorted& sorted, Run run, float* loads) {
  constexpr int kPerLane = kMaxSamples / kWarpSize;
  const int samples = min(run.count, kMaxSamples), lane = threadIdx.x % kWarpSize;
  SortedAtom picked[kPerLane] = {};
#pragma unroll
  for (int j = 0; j < kPerLane; ++j) {
    int i = j * kWarpSize + lane;
    if (i >= samples) break;
    if (samples < run.count) i = __umulhi(ladder::scramble(run.first + i), run.count);
    picked[j] = sorted.atoms[run.first + i];
  }
  const auto load_of = [&](const SortedAtom& atom) -> float& {
    return loads[atom.cell(0) + kBinSide * (atom.cell(1) + kBinSide * atom.cell(2))];
  };
  float pairs = 0;
#pragma unroll
  for (int j = 0; j < kPerLane; ++j) {
    if (j * kWarpSize + lane >= samples) break;
    const float load = sorted.size_of(picked[j]);
    pairs += 2 * load * atomicAdd(&load_of(picked[j]), load);
  }
  __syncwarp();
  // Lanes may share a cell, so even this is atomic.
#pragma unroll
  for (int j = 0; j < kPerLane; ++j) {
    if (j * kWarpSize + lane < samples) atomicExch(&load_of(picked[j]), 0);
  }
  __syncwarp();
  const float scale = __fdividef(run.count, samples);
  return pairs * scale * scale;
}

__global__ void __launch_bounds__(kBlock) tally_pairs(Sorted sorted) {
  __shared__ float loads[kWarps][kBinCells];
  using Reduce = cub::BlockReduce<double, kBlock>;
  __shared__ Reduce::TempStorage scratch;
  const int warp = threadIdx.x / kWarpSize;
  for (int i = threadIdx.x; i < kWarps * kBinCells; i += kBlock)
    loads[i / kBinCells][i % kBinCells] = 0;
  __syncthreads();
  double pairs = 0;
  for (int bin = blockIdx.x * kWarps + warp; bin < volume(sorted.bins); bin += gridDim.x * kWarps) {
    const Run run = sorted.runs[bin];
    if (run.count > 1) pairs += count_pairs(sorted, run, loads[warp]);
  }
  pairs = Reduce(scratch).Sum(pairs);
  if (threadIdx.x == 0) atomicAdd(&sorted.tally->pairs, pairs);
}

/// A store to mapped memory comes sooner than a copy.
__global__ void report_tally(const Tally* tally, Tally* report) { *report = *tally; }

}  // namespace

void CoherenceMeter::enqueue(const Sorted& sorted, Stream stream) const {
  const unsigned blocks = std::min(kMaxBlocks, blocks_for(volume(sorted.bins), kWarps));
  tally_pairs<<<blocks, kBlock, 0, stream>>>(sorted);
  report_tally<<<1, 1, 0, stream>>>(sorted.tally, report_.data());
}

double CoherenceMeter::pile_up() const {
  const Tally& tally = *report_.data();
  if (tally.squares == 0) return 0;
  const double unit = tally.heaviest / double{kHeadroom};
  return tally.pairs * unit * unit / tally.squares;
}

}  // namespace fourier
