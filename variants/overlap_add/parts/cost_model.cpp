// A kernel is bound by one of three things: its multiprocessors' throughput, the time that its
// blocks spend waiting, or DRAM. `ladder refit` fits the costs, and costs.txt has an H100's. A
// wrong cost makes a slower choice, never a wrong answer.
#include "variants/overlap_add/parts/cost_model.hpp"

#include <cmath>
#include <numeric>

#include "ladder/choice.hpp"

namespace overlap_add {
namespace {

using ladder::Card;

const ladder::AddCosts costs(
#include "costs.inc"
);

/// What a step costs a block of 256 threads, in microseconds: how long it keeps its multiprocessor
/// busy, and how long it then waits while other blocks may run.
struct Cost {
  double busy;
  double wait;

  Cost operator+(Cost other) const { return {busy + other.busy, wait + other.wait}; }
  Cost operator*(double count) const { return {busy * count, wait * count}; }
  Cost in_block_of(int threads) const { return {busy * ceil_div(threads, 32) / 8, wait}; }
};

Cost step_cost(const Card& card, ladder::CostName step) {
  return {cost(card, step, ".busy"), cost(card, step, ".wait")};
}

double pieces(double count, double size) { return std::ceil(count / size); }

double kernel_time(const Card& card, double blocks, double resident, Cost block, double bytes) {
  const double turns = pieces(blocks, card.multiprocessors);
  const double throughput = turns * block.busy;
  const double latency = std::max(1.0, turns / resident) * (block.busy + block.wait);
  // The rate is for each multiprocessor that the card has.
  const double memory =
      bytes / (cost(card, "overlap_add.bytes_per_microsecond") * card.multiprocessors);
  return ladder::smooth_maximum(throughput, latency, memory);
}

/// For a kernel with 64 registers a thread.
double resident_blocks(const Card& card, int threads, std::size_t shared_bytes) {
  return static_cast<double>(
      std::min<std::size_t>(1024 / threads, card.shared_bytes_per_block / shared_bytes));
}

/// DRAM's traffic for the arrays.
struct Traffic {
  Sizes sizes;
  const Card& card;

  /// Rows that z_step passes over are read in part. A byte read weighs more than one written, since
  /// turning from writing to reading slows DRAM down.
  double inputs() const {
    const std::int64_t per_row = std::min(sizes.z_step * sizes.B, sizes.B + 6);
    return cost(card, "overlap_add.read_weight") * sizeof(Complex) * sizes.A * sizes.D * per_row;
  }
  double outputs() const { return 1.0 * sizeof(Complex) * sizes.C * sizes.length; }
  double taps() const { return 1.0 * sizeof(Complex) * sizes.sources * sizes.C * sizes.E; }

  /// What goes through DRAM of a workspace: all of it, from about the size of L2 on.
  double spilled(double bytes) const {
    return bytes * std::min(1.0, bytes / (cost(card, "overlap_add.spills_from") * card.l2_bytes));
  }

  /// The sectors of x that two blocks share, when each takes `interleaved` consecutive branches.
  /// Each is worth some bytes of traffic, and more if the two write it far apart in time.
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
    const Cost block =
        step_cost(card, "overlap_add.reduction") +
        (step_cost(card, "overlap_add.reduced_term") * sizes.sources +
         step_cost(card, "overlap_add.reduced_trip") * (sizes.A * pieces(sizes.B, 4))) *
            pieces(delays, 32);
    return cost(card, "overlap_add.launch") +
           kernel_time(card, groups * sizes.frames, 8, block, traffic.inputs() + traffic.outputs());
  }

  const Segments segments(sizes);
  const double rows = segments.rows, tiles = pieces(segments.count, kTileSegments);
  const double spectrum = sizeof(Complex) * kPoints;
  const double filters = spectrum * rows * groups * kGroup;
  const bool far_apart = method == Method::kept_spectra || method == Method::resident_filters;
  const double bytes =
      filters + traffic.outputs() +
      traffic.split_sectors(kGroup) * (far_apart ? cost(card, "overlap_add.late_sector_bytes")
                                                 : cost(card, "overlap_add.split_sector_bytes"));
  const Cost reading =
      step_cost(card, "overlap_add.tile_line") *
      lines_per_access(sizes.B * sizes.z_step, std::min<double>(sizes.B, kBatchRows));
  // A warp's store covers eight branches of four frames, in one piece for each channel or frame.
  const Cost writing = step_cost(card, "overlap_add.stored_piece") *
                       (kGroup % sizes.hop == 0 ? 1.0 * kGroup / sizes.hop : 6.0);
  if (method == Method::fused_fft) {
    const Cost block = step_cost(card, "overlap_add.fused_tile") +
                       step_cost(card, "overlap_add.fused_batch") * pieces(rows, kBatchRows) +
                       step_cost(card, "overlap_add.fused_row") * rows + reading + writing;
    return cost(card, "overlap_add.launch") +
           kernel_time(card, tiles * groups, 2, block, bytes + traffic.inputs());
  }
  if (method == Method::kept_spectra) {
    const Cost block = step_cost(card, "overlap_add.kept_tile") +
                       (step_cost(card, "overlap_add.kept_group") +
                        step_cost(card, "overlap_add.kept_row") * rows + writing) *
                           groups +
                       reading;
    return cost(card, "overlap_add.launch") +
           kernel_time(card, tiles, 2, block, bytes + traffic.inputs());
  }

  const double inputs = 1.0 * (segments.count + segments.parts) * sizes.sources;
  const double spilled = traffic.spilled(spectrum * inputs);
  const double start =
      cost(card, "overlap_add.launch") + cost(card, "overlap_add.chained_launch") +
      kernel_time(card, pieces(inputs, kRadix), 4, step_cost(card, "overlap_add.input_batch"),
                  traffic.inputs() + spilled);
  if (method == Method::shared_spectra) {
    return start + kernel_time(card, tiles * groups, 2,
                               step_cost(card, "overlap_add.shared_tile") +
                                   step_cost(card, "overlap_add.shared_row") * rows + writing,
                               bytes + spilled);
  }
  const double turns = pieces(tiles, std::max(1.0, std::floor(card.multiprocessors / groups)));
  const double held = std::min<double>(rows, kResidentRows);
  const Cost block = (step_cost(card, "overlap_add.resident_tile") +
                      step_cost(card, "overlap_add.resident_row") * held +
                      step_cost(card, "overlap_add.streamed_row") * (rows - held) + writing) *
                     turns;
  return start + kernel_time(card, pieces(tiles, turns) * groups, 1, block, bytes + spilled);
}

double estimate(const Sizes& sizes, const Card& card, const Tiling& tiling) {
  const Traffic traffic{sizes, card};
  const double outputs = tiling.patch.channels * tiling.patch.frames, threads = tiling.threads();
  const double delays = std::min<double>(sizes.delays, tiling.frames + sizes.D - 1);
  const double stages = pieces(delays, tiling.delays), staged = delays / stages;
  const Cost term =
      step_cost(card, "overlap_add.term_product") * outputs +
      step_cost(card, "overlap_add.term_load") * (tiling.patch.channels + tiling.patch.frames);
  const Cost stage = step_cost(card, "overlap_add.stage") +
                     step_cost(card, "overlap_add.staged_tap") *
                         (staged * tiling.sources * tiling.width / threads) +
                     step_cost(card, "overlap_add.staged_sample") *
                         ((tiling.frames + staged) * tiling.sources / threads) +
                     term * pieces(staged * tiling.sources, tiling.slices);
  const Cost block = step_cost(card, "overlap_add.patch_set_up") +
                     stage * stages * tiling.source_stages +
                     (tiling.slices == 1 ? step_cost(card, "overlap_add.patch_output")
                                         : step_cost(card, "overlap_add.sliced_output")) *
                         outputs;

  // A stage that takes only some of a row's sources still reads whole sectors.
  const double wasted = tiling.source_stages > 1 ? (tiling.sources + 3.0) / tiling.sources : 1;
  const double bytes =
      traffic.inputs() * wasted + traffic.outputs() + traffic.taps() +
      traffic.split_sectors(tiling.phases == sizes.hop ? sizes.branches : tiling.phases) *
          cost(card, "overlap_add.split_sector_bytes");
  const double resident = std::min<double>(
      Tiling::kResidentBlocks, resident_blocks(card, tiling.threads(), tiling.shared_bytes()));
  return cost(card, "overlap_add.launch") + kernel_time(card, tiling.blocks(sizes), resident,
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
  const auto transform_time = [&](const TransformBlock& block, double transforms, Cost each,
                                  double bytes) {
    return cost(card, "overlap_add.chained_launch") +
           kernel_time(card, pieces(transforms, block.slots),
                       resident_blocks(card, block.threads, block.shared_bytes()),
                       each.in_block_of(block.threads), bytes);
  };

  const TransformBlock first = plan.forward_block(sizes), last = plan.inverse_block(sizes);
  const double spilled_inputs = traffic.spilled(spectrum * inputs);
  const Cost forward = step_cost(card, "overlap_add.forward") +
                       step_cost(card, "overlap_add.forward_pass") * passes +
                       step_cost(card, "overlap_add.forward_line") *
                           lines_per_access(sizes.B * sizes.z_step, first.interleaved);
  double time = transform_time(first, inputs, forward, traffic.inputs() / chunks + spilled_inputs);

  Cost inverse =
      step_cost(card, "overlap_add.inverse_pass") * passes +
      step_cost(card, "overlap_add.inverse_line") * lines_per_access(sizes.hop, last.interleaved);
  // Filters that are too large for L2 come from DRAM more than once.
  const double filters = spectrum * rows * sizes.branches;
  const double reread = filters > 0.5 * card.l2_bytes ? pieces(count, 2 * plan.tile.segments) : 1;
  double bytes = spilled_inputs + filters * reread;
  if (plan.tile == kInInverse) {
    inverse = inverse + step_cost(card, "overlap_add.inverse_row") * rows;
  } else {
    const auto [tall, wide] = plan.tile;
    const double blocks =
        pieces(pieces(count, tall) * pieces(sizes.branches, wide), 8) * plan.points / 32;
    const Cost block = step_cost(card, "overlap_add.products") +
                       step_cost(card, "overlap_add.stored_product") * (tall * wide) +
                       (step_cost(card, "overlap_add.product") * (tall * wide) +
                        step_cost(card, "overlap_add.factor") * (tall + wide)) *
                           rows;
    const double spilled_outputs = traffic.spilled(spectrum * outputs);
    time += cost(card, "overlap_add.chained_launch") +
            kernel_time(card, blocks, 2, block, bytes + spilled_outputs);
    bytes = spilled_outputs;
  }
  bytes += (traffic.outputs() + traffic.split_sectors(last.interleaved) *
                                    cost(card, "overlap_add.split_sector_bytes")) /
           chunks;
  time += transform_time(last, outputs, inverse, bytes);
  return cost(card, "overlap_add.launch") - cost(card, "overlap_add.chained_launch") +
         chunks * time;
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
