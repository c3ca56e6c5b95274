// How `fitted_tile` shares out the sum among blocks and threads, and what a block stages at a time.
#pragma once

#include <algorithm>
#include <array>

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// The outputs that one thread sums: some channels at some frames, all at one phase.
struct Patch {
  int channels;
  int frames;

  bool operator==(const Patch&) const = default;
};

/// A larger patch makes more products of each load, and a smaller one makes more threads.
inline constexpr std::array<Patch, 6> kPatches{{{1, 1}, {1, 4}, {1, 8}, {2, 8}, {3, 4}, {4, 4}}};

/// A block's threads are phases by lanes by slices. The lanes take turns at the frames of its tile,
/// so that neighbouring threads have neighbouring outputs. The slices take turns at the terms.
struct Tiling {
  static constexpr int kMostThreads = 256;
  static constexpr int kMostSlices = 32;
  /// The blocks that a multiprocessor's registers must hold.
  static constexpr int kResidentBlocks = 4;
  /// The values that fit in a block's shared memory.
  static constexpr int kRoom = 6144;

  Patch patch;
  int phases, lanes, slices;
  /// The frames of a tile, and the taps that it needs for one source at one delay.
  int frames, width;
  /// What is staged at a time.
  int sources, delays;
  /// From one source's staged samples to the next's. Odd, to spread them over the banks.
  int pitch;
  int phase_tiles, branch_tiles, source_stages;

  Tiling(const Sizes& sizes, Patch patch, int slices) : patch(patch), slices(slices) {
    constexpr int kMostPhases = 32, kMostSources = 32;
    // With fewer delays to a stage, the same samples would be staged too often.
    constexpr int kFewestDelays = 8;
    phases = even_piece(sizes.hop, std::min(kMostPhases, kMostThreads / slices));
    lanes = kMostThreads / slices / phases;
    frames = lanes * patch.frames;
    width = phases * patch.channels;
    const int least_room = frames + std::min(sizes.delays, kFewestDelays) * (width + 1);
    sources = even_piece(sizes.sources, std::min(kMostSources, kRoom / least_room));
    delays = even_piece(sizes.delays, (kRoom / sources - frames) / (width + 1));
    pitch = (frames + delays - 1) | 1;
    phase_tiles = static_cast<int>(ceil_div(sizes.hop, phases));
    branch_tiles = phase_tiles * static_cast<int>(ceil_div(sizes.C, patch.channels));
    source_stages = static_cast<int>(ceil_div(sizes.sources, sources));
  }

  LADDER_HOST_DEVICE int threads() const { return phases * lanes * slices; }
  std::int64_t blocks(const Sizes& sizes) const {
    return ceil_div(sizes.frames, frames) * branch_tiles;
  }

  /// The slices' sums later take the place of what was staged.
  std::size_t shared_bytes() const {
    const int sums = slices == 1 ? 0 : slices * frames * width;
    return sizeof(Complex) * std::max(sources * (pitch + delays * width), sums);
  }

  /// Whether a thread's terms are few enough to add up in float.
  bool is_accurate(const Sizes& sizes) const {
    const std::int64_t meeting = std::min<std::int64_t>(sizes.delays, sizes.D);
    return ceil_div(meeting * sizes.sources, slices) <= kMostTerms;
  }
};

}  // namespace overlap_add
