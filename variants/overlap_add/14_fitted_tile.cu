// With a short filter the direct sum is the least work, but `register_tile` always takes eight
// branches, eight delays and one source at a time, and pads what is missing. Here the tile follows
// the shape: a block stages all sources at once, its stores are contiguous for any hop, and where
// outputs are few its threads share each sum. Watch: DRAM throughput with few taps.
#include <cuda_pipeline.h>

#include <string>
#include <utility>
#include <vector>

#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

/// [branch tile][source stage][delay][source][channel][phase], so that a stage is one plain copy.
DeviceBuffer<Complex> make_tiled_taps(const Args& shapes, const Tiling& tiling) {
  const int width = tiling.width;
  const std::int64_t stage_size = std::int64_t{shapes.delays} * tiling.sources * width;
  std::vector<Complex> taps(stage_size * tiling.source_stages * tiling.branch_tiles);
  for (int branch = 0; branch < shapes.branches; ++branch) {
    const int c = branch / shapes.hop, phase = branch % shapes.hop;
    const std::int64_t tile =
        c / tiling.patch.channels * tiling.phase_tiles + phase / tiling.phases;
    const int column = c % tiling.patch.channels * tiling.phases + phase % tiling.phases;
    for (int source = 0; source < shapes.sources; ++source) {
      const auto filter = shapes.filter(source / shapes.B, source % shapes.B, c);
      std::int64_t to = (tile * tiling.source_stages + source / tiling.sources) * stage_size +
                        source % tiling.sources * width + column;
      for (std::int64_t e = phase; e < shapes.E; e += shapes.hop, to += tiling.sources * width) {
        taps[to] = filter[e];
      }
    }
  }
  return DeviceBuffer<Complex>(taps);
}

__device__ int thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// Asynchronous copies need no registers, so all of a stage's are in flight at once.
__device__ void stage_taps(const Tiling& tiling, const Complex* from, int count, Complex* to) {
#pragma unroll 2
  for (int i = thread_in_block(); i < count; i += tiling.threads()) {
    __pipeline_memcpy_async(to + i, from + i, sizeof(Complex));
  }
}

/// Neighbouring threads take neighbouring sources, as they lie in z. `to` is [source][sample].
__device__ void stage_samples(const Args& args, const Tiling& tiling, int first_source,
                              std::int64_t first, int count, Complex* to) {
  const unsigned sources = tiling.sources;
  const int source = thread_in_block() % sources, start = thread_in_block() / sources;
  const int step = tiling.threads() / sources;
  if (start >= step) return;
  const auto signal = args.signal(first_source + source);
  const Window window(first, 0, first_source + source < args.sources ? signal.size : 0);
  const Complex* from = &signal[first + start];
  to += source * tiling.pitch;
#pragma unroll 2
  for (int i = start; i < count; i += step, from += step * signal.stride) {
    if (window.has(i)) {
      __pipeline_memcpy_async(to + i, from, sizeof(Complex));
    } else {
      to[i] = {};
    }
  }
}

/// Adds this thread's slice of a stage. Its terms are numbered by delay, and within that by source.
template <int kChannels, int kFrames>
__device__ void add_stage(const Tiling& tiling, const Complex* taps, const Complex* samples,
                          int delays, Complex (&sums)[kChannels][kFrames]) {
  const unsigned sources = tiling.sources, slice = threadIdx.z, slices = tiling.slices;
  const int end = sources * tiling.pitch;
  const int step = slices % sources * tiling.pitch - slices / sources;
  int at = slice % sources * tiling.pitch + delays - 1 - slice / sources + threadIdx.y;
  taps += slice * tiling.width + threadIdx.x;
#pragma unroll(kChannels* kFrames <= 4 ? 4 : 1)
  for (int term = slice; term < delays * sources; term += slices) {
    for (int c = 0; c < kChannels; ++c) {
      for (int i = 0; i < kFrames; ++i) {
        sums[c][i].add_product(taps[c * tiling.phases], samples[at + i * tiling.lanes]);
      }
    }
    taps += slices * tiling.width;
    at += step;
    if (at >= end) at -= end + 1;  // Past the last source comes the first, one sample earlier.
  }
}

template <int kChannels, int kFrames>
__global__ void __launch_bounds__(Tiling::kMostThreads, Tiling::kResidentBlocks)
    sum_fitted_tile(Args args, Tiling tiling, const Complex* tiled_taps) {
  extern __shared__ Complex shared[];
  Complex *samples = shared, *taps = shared + tiling.sources * tiling.pitch;
  const unsigned tile = blockIdx.x % tiling.branch_tiles;
  const std::int64_t first_frame = std::int64_t{blockIdx.x / tiling.branch_tiles} * tiling.frames;

  // Only these delays meet a sample, which matters when the signal is shorter than the filter.
  const int first_delay = max(first_frame - args.D + 1, std::int64_t{0});
  const int end_delay = min(first_frame + tiling.frames, std::int64_t{args.delays});
  const int per_delay = tiling.sources * tiling.width;
  Complex sums[kChannels][kFrames] = {};
  for (int stage = 0; stage < tiling.source_stages; ++stage) {
    const std::int64_t start = (std::int64_t{tile} * tiling.source_stages + stage) * args.delays;
    for (int delay = first_delay; delay < end_delay; delay += tiling.delays) {
      const int delays = min(tiling.delays, end_delay - delay);
      stage_taps(tiling, tiled_taps + (start + delay) * per_delay, delays * per_delay, taps);
      stage_samples(args, tiling, stage * tiling.sources, first_frame - delay - (delays - 1),
                    tiling.frames + delays - 1, samples);
      __pipeline_commit();
      __pipeline_wait_prior(0);
      __syncthreads();
      add_stage(tiling, taps, samples, delays, sums);
      __syncthreads();
    }
  }

  const int first_channel = tile / tiling.phase_tiles * kChannels;
  const int phase = tile % tiling.phase_tiles * tiling.phases + threadIdx.x;
  const std::int64_t first_position = (first_frame + threadIdx.y) * args.hop + phase;
  const auto store = [&](int c, int i, Complex sum) {
    const std::int64_t position = first_position + i * tiling.lanes * args.hop;
    if (first_channel + c < args.C && phase < args.hop && position < args.length) {
      args.x[(first_channel + c) * args.length + position] = sum;
    }
  };
  if (tiling.slices == 1) {
    for (int c = 0; c < kChannels; ++c) {
      for (int i = 0; i < kFrames; ++i) store(c, i, sums[c][i]);
    }
    return;
  }

  // The slices meet in shared memory, and take turns at adding up the outputs of a patch.
  constexpr int kOutputs = kChannels * kFrames;
  const int threads = tiling.threads(), per_slice = tiling.phases * tiling.lanes;
  for (int i = 0; i < kOutputs; ++i) {
    shared[i * threads + thread_in_block()] = sums[i / kFrames][i % kFrames];
  }
  __syncthreads();
#pragma unroll 1
  for (int i = threadIdx.z; i < kOutputs; i += tiling.slices) {
    const Complex* parts = &shared[i * threads + threadIdx.y * tiling.phases + threadIdx.x];
    Complex sum{};
#pragma unroll 4
    for (int slice = 0; slice < tiling.slices; ++slice) sum += parts[slice * per_slice];
    store(i / kFrames, i % kFrames, sum);
  }
}

template <std::size_t... kIndex>
auto kernel_for(Patch patch, std::index_sequence<kIndex...>) {
  const std::array kernels{sum_fitted_tile<kPatches[kIndex].channels, kPatches[kIndex].frames>...};
  return kernels.at(std::ranges::find(kPatches, patch) - kPatches.begin());
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  for (const auto& [tiling, microseconds] : rank_tilings(shapes, setup.card)) {
    if (allows(setup, "channels", tiling.patch.channels) &&
        allows(setup, "frames", tiling.patch.frames) && allows(setup, "slices", tiling.slices)) {
      return fitted_tile(shapes, tiling)
          .noting(std::to_string(tiling.patch.channels) + " x " +
                  std::to_string(tiling.patch.frames) + " in " + std::to_string(tiling.slices) +
                  " slices");
    }
  }
  throw ladder::Unsupported("it has no such tile, or a thread would add over " +
                            std::to_string(kMostTerms) + " terms in float");
}

const AddVariant variant(
    {.name = "fitted_tile",
     .parent = "register_tile",
     .change = "the tile follows the shape",
     .techniques = {"on_chip", "coalesced", "reduction"},
     .contender = true,
     .knobs = {free_knob("channels", "channels per thread, up to 4", {1, 2, 3, 4}),
               free_knob("frames", "frames per thread: 1, 4 or 8", {1, 4, 8}),
               free_knob("slices", "threads per sum, a power of 2 up to 32", {1, 2, 4, 8, 16, 32})},
     .flops = direct_flops,
     .sources = {"parts/device.cuh", "parts/tiling.hpp"}},
    prepare);

}  // namespace

Launcher fitted_tile(const Args& shapes, const Tiling& tiling) {
  const auto kernel = kernel_for(tiling.patch, std::make_index_sequence<kPatches.size()>{});
  const unsigned blocks = blocks_for(tiling.blocks(shapes), 1);
  const dim3 threads(tiling.phases, tiling.lanes, tiling.slices);
  return [=, taps = make_tiled_taps(shapes, tiling)](const Args& args, Stream stream) {
    kernel<<<blocks, threads, tiling.shared_bytes(), stream>>>(args, tiling, taps.data());
  };
}

}  // namespace overlap_add
