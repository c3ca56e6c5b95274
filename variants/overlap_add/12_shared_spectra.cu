// In `fused_fft` every group transforms the same inputs again, and many sources' spectra do not
// fit in registers. Here a first kernel transforms them once, and the groups read the spectra from
// L2. Watch: instructions executed on `wide`.
#include "variants/overlap_add/parts/fft/spectra.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

/// Gives transform_all a segment of one source's samples.
struct LoadInput {
  Args args;
  Segments segments;

  __device__ void operator()(std::int64_t index, Complex (&points)[kRadix]) const {
    Workspace<1>::load(args.signal(index % args.sources),
                       segments.first_sample(index / args.sources, 0), points);
  }
};

__global__ void __launch_bounds__(kBlock, 2)
    multiply_tile(Args args, Grid grid, Segments segments, const Complex* filters,
                  const Complex* spectra) {
  __shared__ Workspace<1> workspace;
  const std::int64_t first_segment = grid.piece() * kTileSegments;
  workspace.make_twiddles();
  ladder::await_previous_kernel();
  TileSums sums;
  TileInputs(spectra, args, first_segment)
      .add_rows(0, segments.rows, filters + grid.group() * segments.rows * kFilterRow, sums);
  workspace.finish_tile(sums, segments, first_segment, own_outputs(args, grid.group()));
}

Launcher prepare(const Args& shapes, const ladder::Setup&) { return shared_spectra(shapes); }

const AddVariant variant({.name = "shared_spectra",
                          .parent = "fused_fft",
                          .change = "inputs transformed once, for all channels",
                          .contender = true,
                          .flops = fft_flops,
                          .sources = with_fused_fft({})},
                         prepare);

}  // namespace

InputSpectra::InputSpectra(const Sizes& sizes, const Segments& segments)
    : segments_(segments),
      blocks_(
          blocks_for((segments.count + kTileSegments - 2) * sizes.sources + segments.rows, kBatch)),
      spectra_(room_for_batches(blocks_)) {}

const Complex* InputSpectra::enqueue(const Args& args, Stream stream) const {
  transform_all<<<blocks_, kBlock, 0, stream>>>(LoadInput{args, segments_}, spectra_.data());
  return spectra_.data();
}

Launcher shared_spectra(const Args& shapes) {
  const Segments segments(shapes);
  const Grid grid(shapes);
  const unsigned blocks = grid.blocks(ceil_div(segments.count, kTileSegments));
  const bool chained = ladder::can_chain(multiply_tile);
  return [=, filters = make_filter_spectra(shapes, segments),
          inputs = InputSpectra(shapes, segments)](const Args& args, Stream stream) {
    const Complex* spectra = inputs.enqueue(args, stream);
    ladder::Chain{stream, chained}.launch(multiply_tile, blocks, kBlock, 0, args, grid, segments,
                                          filters.data(), spectra);
  };
}

}  // namespace overlap_add
