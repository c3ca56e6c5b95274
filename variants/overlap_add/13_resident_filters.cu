// `shared_spectra` reads a group's filters from L2 again for every tile, which is two thirds of
// its loads. Here one block on each multiprocessor keeps them, part in registers and part in shared
// memory, and loops over the tiles. Watch: L2 throughput on `wide`.
#include <cuda_pipeline.h>

#include "ladder/kernel_tools.cuh"
#include "variants/overlap_add/parts/fft/spectra.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

/// Rows of filters that stay on chip: as many as registers and shared memory have room for.
constexpr int kRegisterRows = 6;
constexpr int kSharedRows = kResidentRows - kRegisterRows;
/// One block has few warps to hide latency with, so inputs are loaded ahead, this many rows at a
/// time. A wait for one load waits for all before it, so a burst starts just after such a wait.
constexpr int kBurst = 3;
constexpr int kAhead = 2 * kBurst - 1;

struct Shared {
  Workspace<2> workspace;
  alignas(16) Complex filters[kSharedRows * kFilterRow];
};

__global__ void __launch_bounds__(kBlock, 1)
    multiply_tiles(Args args, Grid grid, Segments segments, std::int64_t segments_per_block,
                   const Complex* filters, const Complex* spectra) {
  extern __shared__ Shared shared[];
  const int resident = min(segments.rows, std::int64_t{kResidentRows});
  const std::int64_t first = grid.piece() * segments_per_block;
  const std::int64_t end = min(first + segments_per_block, segments.count);
  filters += grid.group() * segments.rows * kFilterRow;

  // Asynchronous copies need no registers, so all of them are in flight at once.
  constexpr int kPair = 2;
  for (int i = kPair * threadIdx.x; i < (resident - kRegisterRows) * kFilterRow;
       i += kPair * kBlock) {
    __pipeline_memcpy_async(&shared->filters[i], &filters[kRegisterRows * kFilterRow + i],
                            kPair * sizeof(Complex));
  }
  __pipeline_commit();
  Complex held[kRegisterRows][kGroup];
  for (int row = 0; row < kRegisterRows; ++row) {
    for (int member = 0; member < kGroup; ++member) {
      held[row][member] =
          filters[min(row, resident - 1) * kFilterRow + member * kPoints + threadIdx.x];
    }
  }
  shared->workspace.make_twiddles();

  Complex ahead[kAhead][kTileSegments];
  const auto load_burst = [&](const TileInputs& inputs, int first_row) {
#pragma unroll
    for (int row = first_row; row < first_row + kBurst; ++row) {
      if (row < resident) inputs.load(row, ahead[row % kAhead]);
    }
  };
  ladder::await_previous_kernel();
  load_burst({spectra, args, first}, 0);
  __pipeline_wait_prior(0);
  __syncthreads();

  for (std::int64_t segment = first; segment < end; segment += kTileSegments) {
    const TileInputs inputs(spectra, args, segment);
    TileSums sums;
#pragma unroll
    for (int row = 0; row < kResidentRows; ++row) {
      if (row > 0 && row >= resident) break;
      if (row % kBurst == 1) load_burst(inputs, row - 1 + kBurst);
      if (row < kRegisterRows) {
        sums.add(ahead[row % kAhead], [&](int member) { return held[row][member]; });
      } else {
        sums.add_stored(ahead[row % kAhead], &shared->filters[(row - kRegisterRows) * kFilterRow]);
      }
    }
    inputs.add_rows(kResidentRows, segments.rows, filters, sums);
    if (segment + kTileSegments < end) load_burst({spectra, args, segment + kTileSegments}, 0);
    __syncthreads();  // The last tile's transforms are done with the workspace.
    shared->workspace.finish_tile(sums, segments, segment, own_outputs(args, grid.group()));
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return resident_filters(shapes, setup.card);
}

const AddVariant variant({.name = "resident_filters",
                          .parent = "shared_spectra",
                          .change = "filters stay on chip while a block loops over tiles",
                          .techniques = {"on_chip", "kernel_loop"},
                          .contender = true,
                          .flops = fft_flops,
                          .sources = with_fused_fft({"12_shared_spectra.cu"})},
                         prepare);

}  // namespace

Launcher resident_filters(const Args& shapes, const ladder::Card& card) {
  if (card.shared_bytes_per_block < sizeof(Shared)) {
    throw ladder::Unsupported("it needs " + std::to_string(sizeof(Shared)) +
                              " bytes of shared memory for a block");
  }
  ladder::allow_shared_bytes(multiply_tiles, sizeof(Shared));
  const Segments segments(shapes);
  const Grid grid(shapes);
  const std::int64_t pieces = std::max(1U, card.multiprocessors / grid.groups);
  const std::int64_t per_block = kTileSegments * ceil_div(segments.count, kTileSegments * pieces);
  const unsigned blocks = grid.blocks(ceil_div(segments.count, per_block));
  const bool chained = ladder::can_chain(multiply_tiles);
  return [=, filters = make_filter_spectra(shapes, segments),
          inputs = InputSpectra(shapes, segments)](const Args& args, Stream stream) {
    const Complex* spectra = inputs.enqueue(args, stream);
    ladder::Chain{stream, chained}.launch(multiply_tiles, blocks, kBlock, sizeof(Shared), args,
                                          grid, segments, per_block, filters.data(), spectra);
  };
}

}  // namespace overlap_add
