// How overlap-save cuts a signal into segments, and a filter too long for one into parts
// (uniformly partitioned convolution).
#pragma once

#include <algorithm>

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// The length of a segment in the fused variants. Longer ones waste less on overlap, but their
/// filters' spectra are too large to keep on chip.
inline constexpr int kPoints = 256;

/// Their *tile* is a group of branches over this many segments, which share each filter value.
inline constexpr int kTileSegments = 4;
/// The rows of a tile that one batch of transforms covers.
inline constexpr int kBatchRows = 4;
/// The rows of filters that `resident_filters` keeps on chip.
inline constexpr int kResidentRows = 16;

/// A segment of output is a sum over *rows*, one for each source and part of its filter, of the
/// row's input spectrum times its filter spectrum. Each part lies a whole segment further back
/// than the next, so a row's input is also an earlier row's of the next segment.
struct Segments {
  int parts;
  /// The leading points of a segment, which the circular convolution aliases.
  int overlap;
  /// The frames that a segment yields.
  int valid;
  std::int64_t rows;
  std::int64_t count;

  explicit Segments(const Sizes& sizes, int points = kPoints)
      : parts(static_cast<int>(ceil_div(sizes.delays, points / 2))),
        overlap(std::min(sizes.delays - 1, points / 2)),
        valid(points - overlap),
        rows(std::int64_t{parts} * sizes.sources),
        count(ceil_div(sizes.frames, valid)) {}

  /// The frame of a segment's first point.
  LADDER_HOST_DEVICE std::int64_t first_frame(std::int64_t segment) const {
    return segment * valid - overlap;
  }

  /// The first sample that meets `part`. The parts go from the longest delays to the shortest.
  LADDER_HOST_DEVICE std::int64_t first_sample(std::int64_t segment, int part) const {
    return first_frame(segment) - first_delay(part);
  }
  LADDER_HOST_DEVICE int first_delay(int part) const { return (parts - 1 - part) * valid; }
};

}  // namespace overlap_add
