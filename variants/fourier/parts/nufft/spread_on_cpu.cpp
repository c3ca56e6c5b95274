// Atoms are sorted into bins. A thread spreads a bin's atoms over a small patch that stays in its
// cache, and then adds the patch to the fine grid.
#include <omp.h>

#include <algorithm>
#include <mutex>
#include <span>

#include "ladder/small_dft.hpp"
#include "variants/fourier/parts/nufft/binning.hpp"
#include "variants/fourier/parts/nufft/on_cpu.hpp"
#include "variants/fourier/parts/nufft/window_series.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::type_of;

/// A plane of a patch then fits the first-level cache.
constexpr int kPatchSide = 32;
/// A crowded bin is shared among threads in pieces of up to this many atoms.
constexpr std::int64_t kPiece = 1 << 12;

struct Piece {
  Index corner;
  std::span<const std::int64_t> atoms;
};

/// Sorts the atoms' numbers by bin into `order`, which the pieces point into. It is a counting sort
/// in which each thread has its own share of the atoms and its own counts.
std::vector<Piece> sort_into_pieces(const Args& args, const Binning& binning, std::int64_t* order) {
  const Array bin_array(type_of<std::uint32_t>, {args.atoms});
  const auto bin_of = bin_array.view<std::uint32_t>();
  std::vector<std::vector<std::int64_t>> cursors(omp_get_max_threads(),
                                                 std::vector<std::int64_t>(volume(binning.bins)));
  const auto for_each_atom = [&](const auto& visit) {
    const auto shares = std::ssize(cursors), size = ladder::ceil_div(args.atoms, shares);
#pragma omp parallel for
    for (std::int64_t share = 0; share < shares; ++share) {
      const std::int64_t end = std::min((share + 1) * size, args.atoms);
      for (std::int64_t atom = share * size; atom < end; ++atom) visit(atom, cursors[share]);
    }
  };

  for_each_atom([&](std::int64_t atom, std::vector<std::int64_t>& counts) {
    bin_of[atom] = static_cast<std::uint32_t>(binning.bin_of(args.phases(atom)));
    ++counts[bin_of[atom]];
  });
  std::vector<Piece> pieces;
  for (std::int64_t bin = 0, end = 0; bin < volume(binning.bins); ++bin) {
    const std::int64_t begin = end;
    for (auto& counts : cursors) end += std::exchange(counts[bin], end);
    for (std::int64_t first = begin; first < end; first += kPiece) {
      pieces.push_back(
          {binning.corner(bin), {order + first, order + std::min(first + kPiece, end)}});
    }
  }
  for_each_atom([&](std::int64_t atom, std::vector<std::int64_t>& places) {
    order[places[bin_of[atom]]++] = atom;
  });
  return pieces;
}

/// The cells that the atoms of one bin reach.
class Patch {
 public:
  Patch(const Binning& binning, const Triple<WindowSeries>& windows)
      : binning_(binning), windows_(windows), width_(binning.plan.width()) {}

  /// Takes the atoms in batches, and a batch plane by plane, so that it works in the nearest cache.
  void spread(const Args& args, std::span<const std::int64_t> atoms) {
    for (std::size_t first = 0; first < atoms.size(); first += kBatch) {
      const auto batch = atoms.subspan(first, std::min(kBatch, atoms.size() - first));
      // A loop of little else keeps many of these scattered loads in flight.
      for (std::size_t i = 0; i < batch.size(); ++i) locals_[i].phases = args.phases(batch[i]);
      for (std::size_t i = 0; i < batch.size(); ++i) localise(locals_[i], args.weight(batch[i]));
      // With its length known when compiling, a row stays in vector registers.
      ladder::unrolled<kMaxWidth / 2>([&](auto half) {
        if (half.value == (width_ - 1) / 2) add_planes<2 * (half.value + 1)>();
      });
    }
  }

  /// Adds the patch to the fine grid, locking a plane at a time, and clears it.
  void flush(const Index& corner, Complex<double>* cells, std::vector<std::mutex>& planes) {
    const Index& fine = binning_.plan.fine;
    Index reach{};
    for (int axis = 0; axis < kAxes; ++axis) {
      reach[axis] = std::min(binning_.side, fine[axis] - corner[axis]) + width_ - 1;
    }
    for (int z = 0; z < reach[2]; ++z) {
      const int plane = wrap(corner[2] + z, fine[2]);
      const std::scoped_lock lock(planes[plane]);
      for (int y = 0; y < reach[1]; ++y) {
        Complex<double>* const from = &cells_[flatten({0, y, z}, kExtents)];
        Complex<double>* const to = cells + flatten({0, wrap(corner[1] + y, fine[1]), plane}, fine);
        for (int x = 0, cell = corner[0]; x < reach[0]; ++x) {
          to[cell] += std::exchange(from[x], {});
          if (++cell == fine[0]) cell = 0;
        }
      }
    }
  }

 private:
  static constexpr std::size_t kBatch = 256;
  /// A spare column takes the zero that pads a row of odd width.
  static constexpr Index kExtents = {kPatchSide + 2, kPatchSide, kPatchSide};

  struct LocalAtom {
    Phases phases;
    Index first;
    /// The window along x times the atom's strength.
    std::array<Complex<double>, kMaxWidth> row;
    Taps along_y, along_z;
  };

  void localise(LocalAtom& local, double weight) {
    const Plan& plan = binning_.plan;
    Triple<Span> spans{};
    for (int axis = 0; axis < kAxes; ++axis) {
      spans[axis] = plan.span(local.phases, axis);
      local.first[axis] = binning_.cell_in_bin(spans[axis], axis);
    }
    const Complex<double> strength = phasor<double>(local.phases.at(plan.centre())) * weight;
    std::ranges::transform(windows_[0](spans[0]), local.row.begin(),
                           [&](double tap) { return strength * tap; });
    local.along_y = windows_[1](spans[1]);
    local.along_z = windows_[2](spans[2]);
    by_first_plane_[local.first[2]].push_back(&local);
  }

  template <int kLength>
  void add_planes() {
    for (int z = 0; z < kPatchSide; ++z) {
      for (int tap = 0; tap < width_ && tap <= z; ++tap) {
        for (const LocalAtom* local : by_first_plane_[z - tap]) add_plane<kLength>(*local, z, tap);
      }
    }
    for (auto& locals : by_first_plane_) locals.clear();
  }

  template <int kLength>
  void add_plane(const LocalAtom& local, int z, int tap) {
    std::array<double, std::size_t{2} * kLength> parts{};
    const double* const row = &local.row[0].re;
#pragma omp simd
    for (int i = 0; i < 2 * kLength; ++i) parts[i] = local.along_z[tap] * row[i];
    double* to = &cells_[flatten({local.first[0], local.first[1], z}, kExtents)].re;
    for (int y = 0; y < width_; ++y, to += std::ptrdiff_t{2} * kExtents[0]) {
      const double scale = local.along_y[y];
#pragma omp simd
      for (int i = 0; i < 2 * kLength; ++i) to[i] += scale * parts[i];
    }
  }

  const Binning& binning_;
  const Triple<WindowSeries>& windows_;
  int width_;
  std::vector<Complex<double>> cells_ = std::vector<Complex<double>>(volume(kExtents));
  std::vector<LocalAtom> locals_ = std::vector<LocalAtom>(kBatch);
  std::array<std::vector<const LocalAtom*>, kPatchSide> by_first_plane_;
};

}  // namespace

void spread_on_cpu(const Args& args, const Plan& plan, Complex<double>* cells) {
  const Binning binning = Binning::within_tiles(plan, kPatchSide);
  const Array order(type_of<std::int64_t>, {args.atoms});
  const std::vector<Piece> pieces =
      sort_into_pieces(args, binning, order.view<std::int64_t>().data);
  Triple<WindowSeries> windows;
  for (int axis = 0; axis < kAxes; ++axis) windows[axis] = WindowSeries(plan.windows[axis]);
  std::vector<std::mutex> planes(plan.fine[2]);
#pragma omp parallel
  {
#pragma omp for
    for (std::int64_t i = 0; i < volume(plan.fine); ++i) cells[i] = {};
    Patch patch(binning, windows);
    // Long stretches of pieces keep the threads apart in z, and so off each other's locks.
#pragma omp for schedule(guided)
    for (const Piece& piece : pieces) {
      patch.spread(args, piece.atoms);
      patch.flush(piece.corner, cells, planes);
    }
  }
}

}  // namespace fourier
