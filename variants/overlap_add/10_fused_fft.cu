// `register_tile` is bound by arithmetic, so only fewer products can help. Overlap-save turns a
// filter into one product for each frequency. One kernel transforms, multiplies and transforms
// back, so that no spectrum goes through DRAM. Watch: instructions executed, and DRAM throughput.
#include "variants/overlap_add/parts/fft/spectra.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

__global__ void __launch_bounds__(kBlock, 2)
    filter_tile(Args args, Grid grid, Segments segments, const Complex* filters) {
  __shared__ Workspace<1> workspace;
  const std::int64_t first_segment = grid.piece() * kTileSegments;
  const int rows = static_cast<int>(segments.rows);
  filters += grid.group() * segments.rows * kFilterRow;
  workspace.make_twiddles();

  TileSums sums;
  const auto add_batch = [&](int first_row) {
    workspace.forward_rows(args, segments, first_segment, first_row);
#pragma unroll
    for (int row = 0; row < kBatchRows; ++row) {
      if (row > 0 && first_row + row >= rows) break;
      Complex inputs[kTileSegments];
      workspace.read_row(row, inputs);
      sums.add_stored(inputs, filters + std::int64_t{first_row + row} * kFilterRow);
    }
  };
  // The first batch stands apart, since the sums take no registers until it is transformed.
  add_batch(0);
  for (int first_row = kBatchRows; first_row < rows; first_row += kBatchRows) add_batch(first_row);
  workspace.finish_tile(sums, segments, first_segment, own_outputs(args, grid.group()));
}

Launcher prepare(const Args& shapes, const ladder::Setup&) { return fused_fft(shapes); }

const AddVariant variant({.name = "fused_fft",
                          .parent = "register_tile",
                          .change = "overlap-save in one kernel, with the FFTs on chip",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .flops = fft_flops,
                          .sources = with_fused_fft({})},
                         prepare);

}  // namespace

Launcher fused_fft(const Args& shapes) {
  const Segments segments(shapes);
  const Grid grid(shapes);
  const unsigned blocks = grid.blocks(ceil_div(segments.count, kTileSegments));
  return [=, filters = make_filter_spectra(shapes, segments)](const Args& args, Stream stream) {
    filter_tile<<<blocks, kBlock, 0, stream>>>(args, grid, segments, filters.data());
  };
}

}  // namespace overlap_add
