#include "variants/fourier/parts/estimates.hpp"

#include <algorithm>

#include "ladder/choice.hpp"
#include "variants/fourier/parts/nufft/binning.hpp"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/line_fft.hpp"

namespace fourier {
namespace {

const ladder::AddCosts costs(
#include "costs.inc"
);

/// The costs of work that fills a card are for one with this many.
constexpr double kMultiprocessors = 132;

double real(std::int64_t count) { return static_cast<double>(count); }

/// How many times as long `card` takes over work that fills it.
double slowness(const ladder::Card& card) { return kMultiprocessors / card.multiprocessors; }

/// The same for one multiprocessor's arithmetic in double, which only some cards have in quantity.
double double_slowness(const ladder::Card& card) {
  const bool has_many = card.capability == 80 || card.capability == 90 || card.capability == 100;
  return has_many ? 1 : cost(card, "fourier.double.with_few_units");
}

/// The times that a line is read beyond the first. cuFFT takes about as long as the most parts.
double rereads(int length) {
  const std::optional<LineShape> shape = shape_line(length);
  return (shape ? shape->parts : kMaxParts) - 1;
}

/// For `warps` to add `atoms` each to a PatchSum, and to store it.
double patch_microseconds(const Tiling& tiling, double warps, double atoms,
                          const ladder::Card& card) {
  // A scheduler issues for each of its warps in turn, but those that are resident wait together.
  const int blocks = tiling.strips * tiling.blocks;
  const double steps = std::ceil(atoms / 4), batches = std::ceil(atoms / 32);
  const double arithmetic = steps * (cost(card, "fourier.patch.strip_step") * tiling.strips +
                                     cost(card, "fourier.patch.block_step") * blocks) +
                            cost(card, "fourier.patch.batch") * batches;
  const double per_scheduler = std::ceil(warps / (4.0 * card.multiprocessors));
  const int resident = blocks >= 12 ? 2 : blocks >= 8 ? 3 : 4;
  return per_scheduler * (arithmetic * double_slowness(card) +
                          cost(card, "fourier.patch.block_store") * blocks) +
         std::ceil(per_scheduler / resident) * cost(card, "fourier.patch.step_wait") * steps;
}

}  // namespace

double product_microseconds(const Args& shapes, const Tiling& tiling, const ladder::Card& card) {
  const double warps = real(tiling.tiles) * real(tiling.shares);
  double time = cost(card, "fourier.product.launch") +
                patch_microseconds(tiling, warps, real(tiling.atoms_per_share), card);
  // Where a patch's strips are stacked along x, no two lanes store to the same sector.
  if (tiling.along[0] == 0 && tiling.patch[0] > 1) {
    time +=
        cost(card, "fourier.product.scattered_store") * real(volume(shapes.grid)) * slowness(card);
  }
  if (tiling.shares == 1) return time;
  return time + cost(card, "fourier.product.reduction") +
         cost(card, "fourier.product.block_added") * warps * tiling.strips * tiling.blocks *
             slowness(card) +
         cost(card, "fourier.product.share_queued") * real(tiling.shares);
}

double one_axis_microseconds(const Args& shapes, const AxisPlan& plan, const ladder::Card& card) {
  const int length = plan.line.fine[0];
  const double atoms = real(shapes.atoms), cells = real(volume(plan.plane)) * length;
  const double stores =
      plan.axis == 0 ? cost(card, "fourier.one_axis.scattered_store") * real(volume(shapes.grid))
                     : 0;
  const double per_plane = atoms * plan.line.width() / length;
  return cost(card, "fourier.one_axis.launches") +
         (cost(card, "fourier.one_axis.atom_sorted") * atoms +
          cost(card, "fourier.one_axis.atom_windowed") * per_plane) *
             double_slowness(card) +
         patch_microseconds(plan.tiling, real(plan.tiling.tiles) * length, per_plane, card) +
         (cells * (cost(card, "fourier.one_axis.cell") +
                   cost(card, "fourier.one_axis.cell_reread") * rereads(length)) +
          stores) *
             slowness(card);
}

double atomics_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  const double cells = real(volume(plan.fine));
  const double additions = real(shapes.atoms) * std::pow(plan.width(), kAxes);
  return cost(card, "fourier.atomics.launches") +
         (cost(card, "fourier.atomics.cell") * cells +
          cost(card, "fourier.atomics.added") * additions) *
             slowness(card) +
         cost(card, "fourier.atomics.queued") * additions / cells;
}

double sorted_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  const double atoms = real(shapes.atoms);
  const double bins = real(volume(Binning::within_tiles(plan, kMaxWidth).bins));
  const double tiles = -bins * std::expm1(-atoms / bins);  // The bins that hold any atom.
  return cost(card, "fourier.sorted.launches") +
         (cost(card, "fourier.sorted.cell") * real(volume(plan.fine)) +
          cost(card, "fourier.sorted.tile_added") * tiles +
          cost(card, "fourier.sorted.atom") * atoms * double_slowness(card)) *
             slowness(card);
}

double tensor_microseconds(const Args& shapes, const Plan& plan, bool staged_sort, bool chained,
                           const ladder::Card& card) {
  // With fewer bins, spreading takes as long as with this many.
  const double atoms = real(shapes.atoms), bins = real(volume(bins_of(plan.fine)));
  const double sort = staged_sort
                          ? cost(card, "fourier.tensor.staged_start") +
                                cost(card, "fourier.tensor.atom_staged") * atoms * slowness(card)
                          : cost(card, "fourier.tensor.atom_placed") * atoms * slowness(card) +
                                cost(card, "fourier.tensor.atom_queued") * atoms / bins;
  const double busy_bins = std::max(bins, cost(card, "fourier.tensor.full_card"));
  const double tiles = 1.0 * count_sub_bins(plan.width()) / count_sub_bins(kFastWidth);
  const double spread =
      (plan.width() == kPreciseWidth ? cost(card, "fourier.tensor.precise_terms") : 1) *
      std::min(cost(card, "fourier.tensor.atom_gathered") * atoms / bins * busy_bins,
               cost(card, "fourier.tensor.atom_scattered") * atoms +
                   cost(card, "fourier.tensor.bin_scattered") * tiles * busy_bins);
  double per_cell = cost(card, "fourier.tensor.cell");
  if (plan.width() == kPreciseWidth) per_cell += cost(card, "fourier.tensor.precise_cell");
  for (const int length : plan.fine.values)
    per_cell += cost(card, "fourier.tensor.cell_reread") * rereads(length);
  // Blocks that are launched early get in the way of long kernels, and of a sort in one pass.
  const double in_the_way =
      cost(card, "fourier.tensor.atom_chained") * atoms +
      (staged_sort && bins <= kOnePassBins ? cost(card, "fourier.tensor.one_pass_chained") : 0);
  return (chained ? cost(card, "fourier.tensor.chain") + in_the_way
                  : cost(card, "fourier.tensor.graph")) +
         sort + (spread + per_cell * real(volume(plan.fine))) * slowness(card);
}

}  // namespace fourier
