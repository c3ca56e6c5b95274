// A kernel is bound by one of three things: its multiprocessors' throughput, the time that its
// blocks spend waiting, or DRAM. The costs below were fitted to the times of all choices on some
// hundreds of survey shapes, on an H100. Other cards differ here only in their multiprocessors, L2
// and shared memory. A wrong cost makes a slower choice, never a wrong answer.
#include "variants/overlap_add/parts/cost_model.hpp"

#include <cmath>
#include <numeric>

namespace overlap_add {
namespace {

using ladder::Card;

/// What a step costs a block of 256 threads, in microseconds: how long it keeps its multiprocessor
/// busy, and how long it then waits while other blocks may run.
struct Cost {
  double busy;
  double wait;

  Cost operator+(Cost other) const { return {busy + other.busy, wait + other.wait}; }
  Cost operator*(double count) const { return {busy * count, wait * count}; }
  Cost in_block_of(int threads) const { return {busy * ceil_div(threads, 32) / 8, wait}; }
};

/// The fixed cost of a call, and of each kernel after its first.
constexpr double kLaunch = 11.6, kChainedLaunch = 0.85;
/// For each multiprocessor that the card has.
constexpr double kBytesPerMicrosecond = 21600.0;
/// The traffic that a sector of x is worth when two blocks write it: at once, or far apart in time.
constexpr double kSplitSectorBytes = 65.0, kLateSectorBytes = 87.1;
/// From this many times the size of L2 on, all of a workspace goes through DRAM.
constexpr double kSpillsFrom = 0.82;
/// What a byte of z counts for, as turning from writing to reading slows DRAM down.
constexpr double kReadWeight = 1.1;

// warp_reduction
constexpr Cost kReduction{0.0, 0.63};
constexpr Cost kReducedTerm{0.026, 0.056};

// fitted_tile. A tap, a sample, a term and an output are each thread's.
constexpr Cost kPatchSetUp{0.15, 0.02};
constexpr Cost kStage{0.27, 0.36};
constexpr Cost kStagedTap{0.0096, 0.029};
constexpr Cost kStagedSample{0.022, 0.006};
constexpr Cost kTermProduct{0.0054, 0.0001};
constexpr Cost kTermLoad{0.0034, 0.0001};
constexpr Cost kPatchOutput{0.0037, 0.002};
constexpr Cost kSlicedOutput{0.022, 0.0};

// The fused FFT variants.
constexpr Cost kTileLine{0.03, 0.0};
constexpr Cost kStoredPiece{0.061, 0.0};
constexpr Cost kFusedTile{1.2, 0.04};
constexpr Cost kFusedBatch{1.2, 0.06};
constexpr Cost kFusedRow{0.37, 0.14};
constexpr Cost kKeptTile{0.72, 0.03};
constexpr Cost kKeptGroup{1.7, 0.06};
constexpr Cost kKeptRow{0.29, 0.04};
constexpr Cost kInputBatch{0.22, 2.1};
constexpr Cost kSharedTile{1.7, 0.43};
constexpr Cost kSharedRow{0.34, 0.23};
constexpr Cost kResidentTile{1.4, 0.15};
constexpr Cost kResidentRow{0.21, 0.012};
constexpr Cost kStreamedRow{0.42, 0.12};

// long_segments
constexpr Cost kForward{0.25, 0.98};
constexpr Cost kForwardPass{0.56, 0.01};
constexpr Cost kForwardLine{0.11, 0.0};
constexpr Cost kProducts{0.63, 0.01};
constexpr Cost kProduct{0.0068, 0.0026};
constexpr Cost kFactor{0.0084, 0.0};
constexpr Cost kStoredProduct{0.012, 0.0};
constexpr Cost kInversePass{0.3, 0.01};
constexpr Cost kInverseLine{0.13, 0.005};
constexpr Cost kInverseRow{0.38, 1.0};

double pieces(double count, double size) { return std::ceil(count / size); }

/// A smooth maximum, since the three bounds overlap only in part.
double kernel_time(const Card& card, double blocks, double resident, Cost block, double bytes) {
  const double turns = pieces(blocks, card.multiprocessors);
  const double throughput = turns * block.busy;
  const double latency = std::max(1.0, turns / resident) * (block.busy + block.wait);
  const double memory = bytes / (kBytesPerMicrosecond * card.multiprocessors);
  return std::cbrt(std::pow(throughput, 3) + std::pow(latency, 3) + std::pow(memory, 3));
}

/// For a kernel with 64 registers a thread.
double resident_blocks(const Card& card, int threads, std::size_t shared_bytes) {
  return static_cast<double>(
      std::min<std::size_t>(1024 / threads, card.shared_bytes_per_block / shared_bytes));
}

/// DRAM's traffic for the arrays.
struct Traffic {
  Sizes sizes;
  Card card;

  /// Rows that z_step passes over are read in part.
  double inputs() const {
    const std::int64_t per_row = std::min(sizes.z_step * sizes.B, sizes.B + 6);
    return kReadWeight * sizeof(Complex) * sizes.A * sizes.D * per_row;
  }
  double outputs() const { return 1.0 * sizeof(Complex) * sizes.C * sizes.length; }
  double taps() const { return 1.0 * sizeof(Complex) * sizes.sources * sizes.C * sizes.E; }

  double spilled(double bytes) const {
    return bytes * std::min(1.0, bytes / (kSpillsFrom * card.l2_bytes));
  }

  /// The sectors of x that two blocks share, when each takes `interleaved` consecutive branches.
  double split_sectors(std::int64_t interleaved) const {
    const std::int64_t cuts = (sizes.branches - 1) / interleaved;
    const std::int64_t within_channels =
        cuts - cuts / (sizes.hop / std::gcd(sizes.hop, interleaved));
    // A cut channel is also split where one frame ends and the next begins.
    const double seams =
        1.0 * (within_channels + std::min(within_channels, sizes.C)) * sizes.frames;
    const std::int64_t alignment =
        std::gcd(std::gcd(sizes.hop, interleaved), sizes.C > 1 ? sizes.length : 0);
    return seams * (1 - std::gcd(alignment, 4) / 4.0);
  }
};

/// The cache lines that a warp touches, when it takes `interleaved` of every `stride` values.
double lines_per_access(double stride, double interleaved) {
  return std::clamp(stride, 1.0, 16.0) * 2 / std::min(interleaved, 16.0);
}

template <class Choice>
std::vector<Estimate<Choice>> ranked(const Sizes& sizes, const Card& card,
                                     const std::vector<Choice>& choices) {
  std::vector<Estimate<Choice>> estimates;
  estimates.reserve(choices.size());
  for (const Choice& choice : choices) estimates.push_back({choice, estimate(sizes, card, choice)});
  std::ranges::stable_sort(estimates, {}, &Estimate<Choice>::microseconds);
  return estimates;
}

}  // namespace

double estimate(const Sizes& sizes, const Card& card, Method method) {
  const Traffic traffic{sizes, card};
  const double groups = count_groups(sizes);
  if (method == Method::warp_reduction) {
    const double delays = std::min<double>(sizes.delays, sizes.D);
    const Cost block = kReduction + kReducedTerm * pieces(delays, 32) * sizes.sources;
    return kLaunch +
           kernel_time(card, groups * sizes.frames, 8, block, traffic.inputs() + traffic.outputs());
  }

  const Segments segments(sizes);
  const double rows = segments.rows, tiles = pieces(segments.count, kTileSegments);
  const double spectrum = sizeof(Complex) * kPoints;
  const double filters = spectrum * rows * groups * kGroup;
  const bool far_apart = method == Method::kept_spectra || method == Method::resident_filters;
  const double bytes =
      filters + traffic.outputs() +
      traffic.split_sectors(kGroup) * (far_apart ? kLateSectorBytes : kSplitSectorBytes);
  const Cost reading =
      kTileLine * lines_per_access(sizes.B * sizes.z_step, std::min<double>(sizes.B, kBatchRows));
  // A warp's store covers eight branches of four frames, in one piece for each channel or frame.
  const Cost writing = kStoredPiece * (kGroup % sizes.hop == 0 ? 1.0 * kGroup / sizes.hop : 6.0);
  if (method == Method::fused_fft) {
    const Cost block =
        kFusedTile + kFusedBatch * pieces(rows, kBatchRows) + kFusedRow * rows + reading + writing;
    return kLaunch + kernel_time(card, tiles * groups, 2, block, bytes + traffic.inputs());
  }
  if (method == Method::kept_spectra) {
    const Cost block = kKeptTile + (kKeptGroup + kKeptRow * rows + writing) * groups + reading;
    return kLaunch + kernel_time(card, tiles, 2, block, bytes + traffic.inputs());
  }

  const double inputs = 1.0 * (segments.count + segments.parts) * sizes.sources;
  const double spilled = traffic.spilled(spectrum * inputs);
  const double start =
      kLaunch + kChainedLaunch +
      kernel_time(card, pieces(inputs, kRadix), 4, kInputBatch, traffic.inputs() + spilled);
  if (method == Method::shared_spectra) {
    return start + kernel_time(card, tiles * groups, 2, kSharedTile + kSharedRow * rows + writing,
                               bytes + spilled);
  }
  const double turns = pieces(tiles, std::max(1.0, std::floor(card.multiprocessors / groups)));
  const double held = std::min<double>(rows, kResidentRows);
  const Cost block =
      (kResidentTile + kResidentRow * held + kStreamedRow * (rows - held) + writing) * turns;
  return start + kernel_time(card, pieces(tiles, turns) * groups, 1, block, bytes + spilled);
}

double estimate(const Sizes& sizes, const Card& card, const Tiling& tiling) {
  const Traffic traffic{sizes, card};
  const double outputs = tiling.patch.channels * tiling.patch.frames, threads = tiling.threads();
  const double delays = std::min<double>(sizes.delays, tiling.frames + sizes.D - 1);
  const double stages = pieces(delays, tiling.delays), staged = delays / stages;
  const Cost term =
      kTermProduct * outputs + kTermLoad * (tiling.patch.channels + tiling.patch.frames);
  const Cost stage = kStage + kStagedTap * (staged * tiling.sources * tiling.width / threads) +
                     kStagedSample * ((tiling.frames + staged) * tiling.sources / threads) +
                     term * pieces(staged * tiling.sources, tiling.slices);
  const Cost block = kPatchSetUp + stage * stages * tiling.source_stages +
                     (tiling.slices == 1 ? kPatchOutput : kSlicedOutput) * outputs;

  // A stage that takes only some of a row's sources still reads whole sectors.
  const double wasted = tiling.source_stages > 1 ? (tiling.sources + 3.0) / tiling.sources : 1;
  const double bytes =
      traffic.inputs() * wasted + traffic.outputs() + traffic.taps() +
      traffic.split_sectors(tiling.phases == sizes.hop ? sizes.branches : tiling.phases) *
          kSplitSectorBytes;
  const double resident = std::min<double>(
      Tiling::kResidentBlocks, resident_blocks(card, tiling.threads(), tiling.shared_bytes()));
  return kLaunch + kernel_time(card, tiling.blocks(sizes), resident,
                               block.in_block_of(tiling.threads()), bytes);
}

double estimate(const Sizes& sizes, const Card& card, const LongPlan& plan) {
  const Traffic traffic{sizes, card};
  const Segments segments(sizes, plan.points);
  const double count = plan.segments_per_chunk(sizes, card);
  const double chunks = pieces(segments.count, count);
  const double rows = segments.rows, passes = pieces(std::log2(plan.points), std::log2(kRadix));
  const double spectrum = 1.0 * sizeof(Complex) * plan.points;
  const double inputs = (count + segments.parts - 1) * sizes.sources;
  const double outputs = count * sizes.branches;
  const auto transform_time = [&](const TransformBlock& block, double transforms, Cost cost,
                                  double bytes) {
    return kChainedLaunch + kernel_time(card, pieces(transforms, block.slots),
                                        resident_blocks(card, block.threads, block.shared_bytes()),
                                        cost.in_block_of(block.threads), bytes);
  };

  const TransformBlock first = plan.forward_block(sizes), last = plan.inverse_block(sizes);
  const double spilled_inputs = traffic.spilled(spectrum * inputs);
  const Cost forward = kForward + kForwardPass * passes +
                       kForwardLine * lines_per_access(sizes.B * sizes.z_step, first.interleaved);
  double time = transform_time(first, inputs, forward, traffic.inputs() / chunks + spilled_inputs);

  Cost inverse =
      kInversePass * passes + kInverseLine * lines_per_access(sizes.hop, last.interleaved);
  // Filters that are too large for L2 come from DRAM more than once.
  const double filters = spectrum * rows * sizes.branches;
  const double reread = filters > 0.5 * card.l2_bytes ? pieces(count, 2 * plan.tile.segments) : 1;
  double bytes = spilled_inputs + filters * reread;
  if (plan.tile == kInInverse) {
    inverse = inverse + kInverseRow * rows;
  } else {
    const auto [tall, wide] = plan.tile;
    const double blocks =
        pieces(pieces(count, tall) * pieces(sizes.branches, wide), 8) * plan.points / 32;
    const Cost block = kProducts + kStoredProduct * (tall * wide) +
                       (kProduct * (tall * wide) + kFactor * (tall + wide)) * rows;
    const double spilled_outputs = traffic.spilled(spectrum * outputs);
    time += kChainedLaunch + kernel_time(card, blocks, 2, block, bytes + spilled_outputs);
    bytes = spilled_outputs;
  }
  bytes +=
      (traffic.outputs() + traffic.split_sectors(last.interleaved) * kSplitSectorBytes) / chunks;
  time += transform_time(last, outputs, inverse, bytes);
  return kLaunch - kChainedLaunch + chunks * time;
}

std::vector<Estimate<Method>> rank_methods(const Sizes& sizes, const Card& card) {
  std::vector methods{Method::warp_reduction};
  const std::int64_t rows = Segments(sizes).rows;
  if (rows <= kBatchRows) methods.push_back(Method::kept_spectra);
  if (rows <= kMostTerms) {
    methods.insert(methods.end(),
                   {Method::fused_fft, Method::shared_spectra, Method::resident_filters});
  }
  return ranked(sizes, card, methods);
}

std::vector<Estimate<Tiling>> rank_tilings(const Sizes& sizes, const Card& card) {
  std::vector<Tiling> tilings;
  for (const Patch patch : kPatches) {
    for (int slices = 1; slices <= Tiling::kMostSlices; slices *= 2) {
      const Tiling tiling(sizes, patch, slices);
      if (tiling.is_accurate(sizes)) tilings.push_back(tiling);
    }
  }
  return ranked(sizes, card, tilings);
}

std::vector<Estimate<LongPlan>> rank_long_plans(const Sizes& sizes, const Card& card) {
  std::vector<LongPlan> plans;
  const auto consider = [&](const LongPlan& plan) {
    const std::size_t bytes = std::max(plan.forward_block(sizes).shared_bytes(),
                                       plan.inverse_block(sizes).shared_bytes());
    if (bytes <= card.shared_bytes_per_block) plans.push_back(plan);
  };
  for (const int points : kLongPoints) {
    if (Segments(sizes, points).rows > kMostTerms) continue;
    for (const ProductTile tile : kProductTiles) {
      const LongPlan usual{points, tile, false}, grown{points, tile, true};
      consider(usual);
      if (grown.inverse_block(sizes).slots != usual.inverse_block(sizes).slots) consider(grown);
    }
  }
  return ranked(sizes, card, plans);
}

}  // namespace overlap_add
