// What `long_segments` can choose from, and how a choice shapes its blocks.
#pragma once

#include <algorithm>
#include <array>

#include "variants/overlap_add/parts/fft/passes.hpp"

namespace overlap_add {

/// The lengths of a segment.
inline constexpr std::array kLongPoints{256, 512, 1024, 2048, 4096, 16384};

/// A block does several transforms, each in a *slot* of its shared memory.
struct TransformBlock {
  static constexpr int kMostThreads = 1024;

  int slots;
  /// The slots whose signals are read or written together, as they lie in memory.
  int interleaved;
  /// From one slot to the next. It spreads the interleaved ones over the banks.
  int pitch;
  int threads;

  /// For `signals` that are interleaved in memory. A block that may `grow` takes them all.
  TransformBlock(int points, std::int64_t signals, bool grow) {
    const int lanes = points / kRadix;
    const int usual = lanes <= 64 ? 256 / lanes : std::max(1, 512 / lanes);
    const int most = grow ? kMostThreads / lanes : usual;
    interleaved = signals <= most ? static_cast<int>(signals) : usual;
    slots = std::max(1, usual / interleaved) * interleaved;
    pitch = padded(points) + std::max(1, kRadix / interleaved);
    threads = slots * lanes;
  }

  std::size_t shared_bytes() const { return sizeof(Complex) * slots * pitch; }
};

/// One frequency of this many segments and branches is what a thread multiplies.
struct ProductTile {
  int segments;
  int branches;

  bool operator==(const ProductTile&) const = default;
};

/// The inverse transform forms the products, so that they are not stored, but shares no loads.
inline constexpr ProductTile kInInverse{1, 1};
inline constexpr std::array<ProductTile, 4> kProductTiles{{kInInverse, {2, 2}, {4, 4}, {4, 8}}};

struct LongPlan {
  int points;
  ProductTile tile;
  /// An inverse block takes all phases of a channel, even if that makes it large. Then it writes
  /// whole sectors of x, whatever the hop.
  bool whole_channels;

  TransformBlock forward_block(const Sizes& sizes) const { return {points, sizes.B, false}; }
  TransformBlock inverse_block(const Sizes& sizes) const {
    return {points, sizes.hop, whole_channels};
  }

  /// A long signal goes in chunks, which bounds the workspace and keeps every count an int.
  /// Input spectra alone can stay in L2. With the products too, such chunks would be too short.
  int segments_per_chunk(const Sizes& sizes, const ladder::Card& card) const {
    constexpr double kWorkspaceBytes = 0x1p29;
    const double spectra = tile == kInInverse
                               ? 0.5 * static_cast<double>(card.l2_bytes) / sizes.sources
                               : kWorkspaceBytes / (1.0 * sizes.sources + sizes.branches);
    const auto fitting = static_cast<std::int64_t>(spectra / sizeof(Complex) / points);
    return even_piece(Segments(sizes, points).count,
                      std::clamp<std::int64_t>(fitting, 1, kMaxCount / sizes.branches));
  }
};

}  // namespace overlap_add
