// In `fused_fft` every group loads and transforms the same inputs again. With few sources their
// spectra fit in registers, so here a block keeps them and loops over the groups. Watch:
// instructions executed on `long`.
#include <array>

#include "variants/overlap_add/parts/fft/spectra.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

/// The blocks that a multiprocessor's registers hold.
constexpr int kResidentBlocks = 2;

/// Asks L2 for a tile's samples, which a block must otherwise wait for before it can do anything.
__device__ void prefetch_tile(const Args& args, const Segments& segments, std::int64_t segment) {
  if (threadIdx.x > segments.valid) return;
  const std::int64_t d = segment * segments.valid + threadIdx.x * kTileSegments;
#pragma unroll 1
  for (int a = 0; a < args.A && d < args.D; ++a) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(&args.signal(a, 0)[d]));
  }
}

/// With kRows constant, no branch keeps the loads of the filters apart.
template <int kRows>
__global__ void __launch_bounds__(kBlock, kResidentBlocks)
    filter_all_groups(Args args, Segments segments, const Complex* filters, int wave) {
  __shared__ Workspace<1> workspace;
  const std::int64_t first_segment = std::int64_t{blockIdx.x} * kTileSegments;
  // The block that takes this one's place is a wave further on.
  prefetch_tile(args, segments, first_segment + wave * kTileSegments);
  workspace.make_twiddles();
  workspace.forward_rows(args, segments, first_segment, 0);
  Complex inputs[kRows][kTileSegments];
  for (int row = 0; row < kRows; ++row) workspace.read_row(row, inputs[row]);

#pragma unroll 1
  for (int group = 0; group < count_groups(args); ++group, filters += kRows * kFilterRow) {
    TileSums sums;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      sums.add_stored(inputs[row], filters + row * kFilterRow);
    }
    __syncthreads();  // The last group's transforms are done with the workspace.
    workspace.finish_tile(sums, segments, first_segment, own_outputs(args, group));
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return kept_spectra(shapes, setup.card);
}

const AddVariant variant({.name = "kept_spectra",
                          .parent = "fused_fft",
                          .change = "a block keeps its input spectra for all channels",
                          .techniques = {"on_chip", "kernel_loop"},
                          .contender = true,
                          .flops = fft_flops,
                          .sources = with_fused_fft({})},
                         prepare);

}  // namespace

Launcher kept_spectra(const Args& shapes, const ladder::Card& card) {
  const Segments segments(shapes);
  if (segments.rows > kBatchRows) {
    throw ladder::Unsupported("its registers hold the spectra of four signals");
  }
  const std::array kernels{filter_all_groups<1>, filter_all_groups<2>, filter_all_groups<3>,
                           filter_all_groups<4>};
  const auto kernel = kernels.at(segments.rows - 1);
  const unsigned blocks = blocks_for(segments.count, kTileSegments);
  const int wave = kResidentBlocks * card.multiprocessors;
  return [=, filters = make_filter_spectra(shapes, segments)](const Args& args, Stream stream) {
    kernel<<<blocks, kBlock, 0, stream>>>(args, segments, filters.data(), wave);
  };
}

}  // namespace overlap_add
