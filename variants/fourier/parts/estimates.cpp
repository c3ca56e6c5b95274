// Every time here is in microseconds on an H100.
#include "variants/fourier/parts/estimates.hpp"

#include <algorithm>

#include "variants/fourier/parts/nufft/binning.hpp"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/line_fft.hpp"

namespace fourier {
namespace {

constexpr double kMultiprocessors = 132;

double real(std::int64_t count) { return static_cast<double>(count); }

/// How many times as long `card` takes over work that fills it.
double slowness(const ladder::Card& card) { return kMultiprocessors / card.multiprocessors; }

/// The same for one multiprocessor's arithmetic in double, which only some cards have in quantity.
double double_slowness(const ladder::Card& card) {
  constexpr double kWithFewUnits = 40;
  const bool has_many = card.capability == 80 || card.capability == 90 || card.capability == 100;
  return has_many ? 1 : kWithFewUnits;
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
  constexpr double kStripStep = 0.0045, kBlockStep = 0.0105, kBatch = 0.15, kBlockStore = 0.11;
  constexpr double kStepWait = 0.184;
  const int blocks = tiling.strips * tiling.blocks;
  const double steps = std::ceil(atoms / 4), batches = std::ceil(atoms / 32);
  const double arithmetic =
      steps * (kStripStep * tiling.strips + kBlockStep * blocks) + kBatch * batches;
  const double per_scheduler = std::ceil(warps / (4.0 * card.multiprocessors));
  const int resident = blocks >= 12 ? 2 : blocks >= 8 ? 3 : 4;
  return per_scheduler * (arithmetic * double_slowness(card) + kBlockStore * blocks) +
         std::ceil(per_scheduler / resident) * kStepWait * steps;
}

}  // namespace

double product_microseconds(const Args& shapes, const Tiling& tiling, const ladder::Card& card) {
  constexpr double kLaunch = 10.6, kScatteredStore = 2.6e-6;
  constexpr double kReduction = 1.9, kBlockAdded = 3.4e-4, kShareQueued = 0.013;
  const double warps = real(tiling.tiles) * real(tiling.shares);
  double time = kLaunch + patch_microseconds(tiling, warps, real(tiling.atoms_per_share), card);
  // Where a patch's strips are stacked along x, no two lanes store to the same sector.
  if (tiling.along[0] == 0 && tiling.patch[0] > 1) {
    time += kScatteredStore * real(volume(shapes.grid)) * slowness(card);
  }
  if (tiling.shares == 1) return time;
  return time + kReduction + kBlockAdded * warps * tiling.strips * tiling.blocks * slowness(card) +
         kShareQueued * real(tiling.shares);
}

double one_axis_microseconds(const Args& shapes, const AxisPlan& plan, const ladder::Card& card) {
  constexpr double kLaunches = 23, kAtomSorted = 1.9e-3, kAtomWindowed = 0.027;
  constexpr double kCell = 6e-6, kCellReread = 1.3e-6, kScatteredStore = 4.3e-6;
  const int length = plan.line.fine[0];
  const double atoms = real(shapes.atoms), cells = real(volume(plan.plane)) * length;
  const double stores = plan.axis == 0 ? kScatteredStore * real(volume(shapes.grid)) : 0;
  const double per_plane = atoms * plan.line.width() / length;
  return kLaunches + (kAtomSorted * atoms + kAtomWindowed * per_plane) * double_slowness(card) +
         patch_microseconds(plan.tiling, real(plan.tiling.tiles) * length, per_plane, card) +
         (cells * (kCell + kCellReread * rereads(length)) + stores) * slowness(card);
}

double atomics_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  constexpr double kLaunches = 30, kCell = 5e-5, kAdded = 1.5e-5, kQueued = 3e-3;
  const double cells = real(volume(plan.fine));
  const double additions = real(shapes.atoms) * std::pow(plan.width(), kAxes);
  return kLaunches + (kCell * cells + kAdded * additions) * slowness(card) +
         kQueued * additions / cells;
}

double sorted_microseconds(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  constexpr double kLaunches = 50, kCell = 5e-5, kAtom = 6.8e-4, kTileAdded = 0.029;
  const double atoms = real(shapes.atoms);
  const double bins = real(volume(Binning::within_tiles(plan, kMaxWidth).bins));
  const double tiles = -bins * std::expm1(-atoms / bins);  // The bins that hold any atom.
  return kLaunches + (kCell * real(volume(plan.fine)) + kTileAdded * tiles +
                      kAtom * atoms * double_slowness(card)) *
                         slowness(card);
}

double tensor_microseconds(const Args& shapes, const Plan& plan, bool staged_sort,
                           const ladder::Card& card) {
  constexpr double kLaunches = 31, kCell = 1.76e-5, kCellReread = 1e-6;
  constexpr double kStagedStart = 19.5, kAtomStaged = 3.1e-5, kAtomPlaced = 5.4e-5;
  constexpr double kAtomQueued = 0.0116;
  constexpr double kAtomGathered = 1.4e-4, kAtomScattered = 5.6e-5, kBinScattered = 0.023;
  // With fewer bins, spreading takes as long as with this many.
  constexpr double kFullCard = 550;
  const double atoms = real(shapes.atoms), bins = real(volume(bins_of(plan.fine)));
  const double sort = staged_sort
                          ? kStagedStart + kAtomStaged * atoms * slowness(card)
                          : kAtomPlaced * atoms * slowness(card) + kAtomQueued * atoms / bins;
  const double busy_bins = std::max(bins, kFullCard);
  const double spread = std::min(kAtomGathered * atoms / bins * busy_bins,
                                 kAtomScattered * atoms + kBinScattered * busy_bins);
  double per_cell = kCell;
  for (const int length : plan.fine.values) per_cell += kCellReread * rereads(length);
  return kLaunches + sort + (spread + per_cell * real(volume(plan.fine))) * slowness(card);
}

}  // namespace fourier
