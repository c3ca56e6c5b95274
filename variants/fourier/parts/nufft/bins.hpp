// The tensor-core NUFFT sorts atoms into bins of 8^3 fine cells, by the first cell of their window.
#pragma once

#include "variants/fourier/parts/nufft/window.hpp"

namespace fourier {

inline constexpr int kBinSide = 8;
/// Atoms that start in a pair of cells then stay within a tile of eight.
inline constexpr int kFastWidth = 7;
/// The widest window that a tile can take. A plan that has it also gets precise terms.
inline constexpr int kPreciseWidth = 8;

/// Those that scattering cuts a bin into, so that the windows of each fit a tile.
LADDER_HOST_DEVICE constexpr int count_sub_bins(int width) {
  const int across = kBinSide / (kBinSide - width + 1);
  return across * across;
}

/// The most bins that the staged sort takes in one pass.
inline constexpr int kOnePassBins = 1024;

/// A place within a bin is 3 bits of cell and 18 of fraction, for each axis.
inline constexpr int kFractionBits = 18;
inline constexpr int kPlaceBits = 21;
/// Precise terms have this many more bits of fraction.
inline constexpr int kFinerBits = 4;

/// An atom at place 0 is this far past the first cell of its window.
LADDER_HOST_DEVICE constexpr float window_lead(int width) {
  return 0.5F * static_cast<float>(width) - 1;
}

/// Each factor of a tensor-core product peaks at 2^7, to keep clear of half precision's subnormals.
inline constexpr int kHeadroomBits = 7;
inline constexpr float kHeadroom = 1 << kHeadroomBits;

/// Four aligned words make it a single load or store, which a 64-bit member would split.
struct alignas(16) SortedAtom {
  std::uint32_t places[2];
  /// Its term at the centre of the grid of k, scaled so that the heaviest atom's is kHeadroom.
  /// precise_terms.cuh packs other things into these bits.
  Complex<float> strength;

  LADDER_HOST_DEVICE int place(int axis) const {
    const std::uint64_t bits = std::uint64_t{places[1]} << 32 | places[0];
    return static_cast<int>(bits >> (kPlaceBits * axis)) & ((1 << kPlaceBits) - 1);
  }

  /// The first cell of its window, counted from the bin's corner.
  LADDER_HOST_DEVICE int cell(int axis) const { return place(axis) >> kFractionBits; }

  /// The centre of its window, likewise.
  LADDER_HOST_DEVICE float centre(int axis) const {
    return static_cast<float>(place(axis)) * (1.0F / (1 << kFractionBits)) +
           window_lead(kFastWidth);
  }
};

struct Location {
  Index bin;
  std::uint64_t places;
  /// kFinerBits for each axis.
  std::uint32_t finer;

  LADDER_HOST_DEVICE SortedAtom atom(Complex<float> strength) const {
    return {{static_cast<std::uint32_t>(places), static_cast<std::uint32_t>(places >> 32)},
            strength};
  }
};

LADDER_HOST_DEVICE inline Location locate(const Phases& phases, const Plan& plan) {
  constexpr int kBits = kFractionBits + kFinerBits;
  // Where the finer bits will be dropped, this rounds to the nearest.
  const double nudge =
      plan.width() == kPreciseWidth ? 0 : 0.5 / (1 << kFractionBits) - 0.5 / (1 << kBits);
  Location location{};
  for (int axis = 0; axis < kAxes; ++axis) {
    // The library cannot check atoms in device memory. fmax gives one with a NaN phase a place.
    const double cells = std::fma(std::fmax(phases.step[axis], -0.5), 1.0 * plan.fine[axis],
                                  nudge - window_lead(plan.width()));
    // Wrapped after rounding, so that no atom lands just outside the period.
    std::int64_t fixed = std::llrint(cells * (1 << kBits));
    if (fixed < 0) fixed += std::int64_t{plan.fine[axis]} << kBits;
    location.finer |= static_cast<std::uint32_t>(fixed & ((1 << kFinerBits) - 1))
                      << (kFinerBits * axis);
    fixed >>= kFinerBits;
    location.bin[axis] = static_cast<int>(fixed >> kPlaceBits);
    location.places |= static_cast<std::uint64_t>(fixed & ((1 << kPlaceBits) - 1))
                       << (kPlaceBits * axis);
  }
  return location;
}

LADDER_HOST_DEVICE inline Index bins_of(const Index& fine) {
  return {fine[0] / kBinSide, fine[1] / kBinSide, fine[2] / kBinSide};
}

/// The fine grid in device memory. Eight rows along x are stored together: one after another, or
/// `tiled`, with eight cells of each in turn. Then a plane of a bin is one contiguous store.
struct FineGrid {
  Complex<float>* cells;
  Index extents;
  bool tiled;

  /// How far along its row's memory a tiled grid keeps the cell `x`.
  LADDER_HOST_DEVICE static unsigned tiled_offset(unsigned x) {
    return x / kBinSide * (kBinSide * kBinSide) + x % kBinSide;
  }

  /// Where the row `y` of a plane starts, when tiled.
  LADDER_HOST_DEVICE static std::int64_t tiled_start(unsigned y, int width) {
    return std::int64_t{y / kBinSide * kBinSide} * width + y % kBinSide * kBinSide;
  }

  LADDER_HOST_DEVICE std::int64_t plane_size() const { return flatten({0, 0, 1}, extents); }

  /// Where a cell is within its plane.
  LADDER_HOST_DEVICE std::int64_t offset(int x, int y) const {
    return tiled ? tiled_start(y, extents[0]) + tiled_offset(x) : flatten({x, y, 0}, extents);
  }
};

}  // namespace fourier
