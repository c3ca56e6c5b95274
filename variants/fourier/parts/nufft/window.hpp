// The non-uniform FFT, as one axis sees it. Each atom is spread over a few cells of a fine,
// periodic grid with a smooth window; an FFT of that grid gives the sums times the window's
// transform, which is then divided out. The window is the "exponential of a semicircle" of Barnett,
// Magland and af Klinteberg (SIAM J. Sci. Comput. 41, C479, 2019), lowered to end at zero.
#pragma once

#include "problems/fourier/fourier.hpp"

namespace fourier {

inline constexpr int kMaxWidth = 16;

struct Window {
  /// In cells.
  int width;
  double beta;
  /// exp(-beta), which it is lowered by.
  double pedestal;

  /// Its value `distance` cells from the atom.
  LADDER_HOST_DEVICE double operator()(double distance) const {
    const double z = 2 * distance / width;
    return z * z < 1 ? std::exp(beta * (std::sqrt(1 - z * z) - 1)) - pedestal : 0;
  }
};

/// An atom's window along one axis covers `width` cells from `first`, which may be negative.
struct Span {
  int first;
  /// The atom's place, in cells past `first`.
  double offset;
};

/// `index` brought into a period of `size`.
LADDER_HOST_DEVICE inline int wrap(int index, int size) {
  const int rest = index % size;
  return rest < 0 ? rest + size : rest;
}

/// The fine grid and its windows.
struct Plan {
  Index grid;
  Index fine;
  Triple<Window> windows;

  LADDER_HOST_DEVICE int width() const { return windows[0].width; }

  /// The k that the FFT sees as frequency zero. Centred, the grid needs the fewest fine cells.
  LADDER_HOST_DEVICE Index centre() const { return {grid[0] / 2, grid[1] / 2, grid[2] / 2}; }

  /// Where the FFT leaves the sum for the `index`th k along `axis`.
  LADDER_HOST_DEVICE int cell_of(int index, int axis) const {
    return index - grid[axis] / 2 + (index < grid[axis] / 2 ? fine[axis] : 0);
  }

  /// Sorting and spreading must agree on an atom that lies on a node, so the rounding is spelled
  /// out: a compiler may fuse a product and a sum in one place and not in another.
  LADDER_HOST_DEVICE Span span(const Phases& phases, int axis) const {
    const double cells = fine[axis];
    const double first = std::ceil(std::fma(phases.step[axis], cells, -0.5 * width()));
    return {static_cast<int>(first), std::fma(phases.step[axis], cells, -first)};
  }
};

}  // namespace fourier
