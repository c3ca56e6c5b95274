// Picks the top variant for the shape and the card.
#include "variants/overlap_add/fft/block.cuh"
#include "variants/overlap_add/solvers.hpp"
#include "variants/overlap_add/top_variants.cuh"

namespace overlap_add {
namespace {

/// Up to here the direct sum is done before one tile's chain of transforms would be.
constexpr double kFewProducts = 4e6;
/// With fewer samples, the filters' spectra are more to read than the direct sum is to do.
constexpr int kFewSamples = 8;
/// The FFT variants add their rows in float, where rounding can pile up past the tolerance.
constexpr int kMostRows = 256;

const AddVariant variant({.name = "best", .parent = "cufft", .change = "picks by shape"}, best);

}  // namespace

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  const Segments segments(shapes);
  if (shapes.products() <= kFewProducts || shapes.D <= kFewSamples || segments.rows > kMostRows) {
    return warp_reduction(shapes).noting("warp_reduction");
  }

  const std::int64_t pieces = ceil_div(segments.count, kTileSegments);
  const int groups = count_groups(shapes), multiprocessors = setup.card.multiprocessors;
  // A block may take all the groups only if the signal alone fills the card.
  if (segments.rows <= kBatchRows && pieces >= 2 * multiprocessors) {
    return kept_spectra(shapes, setup.card).noting("kept_spectra");
  }
  // Storing the input spectra pays once several groups would each transform more than a batch.
  if (segments.rows <= kBatchRows || groups <= 2) return fused_fft(shapes).noting("fused_fft");
  // Loading the filters pays once a block uses them for a few tiles.
  if (can_hold_filters(setup.card) && groups <= multiprocessors &&
      pieces * groups >= 4 * multiprocessors) {
    return resident_filters(shapes, setup.card).noting("resident_filters");
  }
  return shared_spectra(shapes).noting("shared_spectra");
}

}  // namespace overlap_add
