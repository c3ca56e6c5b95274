// Atoms are sorted into bins. A thread spreads a bin's atoms over a small patch that stays in its
// cache, and then adds the patch to the fine grid.
#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <span>

#include "variants/fourier/nufft/on_cpu.hpp"

namespace fourier {
namespace {

/// The side of a bin, in cells.
constexpr int kPatchCore = 16;
/// A crowded bin is shared among threads in pieces of this many atoms.
constexpr std::int64_t kPiece = 1 << 14;

struct Piece {
  Index corner;
  std::span<const std::int64_t> atoms;
};

/// Sorts the atoms' numbers by bin into `order`, which the pieces point into.
std::vector<Piece> sort_into_pieces(const Args& args, const Plan& plan,
                                    std::vector<std::int64_t>& order) {
  Index bins{};
  for (int axis = 0; axis < kAxes; ++axis) {
    bins[axis] = static_cast<int>(ladder::ceil_div(plan.fine[axis], kPatchCore));
  }
  std::vector<std::int64_t> bin_of(args.atoms);
#pragma omp parallel for
  for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
    const Phases phases = args.phases(atom);
    Index bin{};
    for (int axis = 0; axis < kAxes; ++axis) {
      bin[axis] = wrap(plan.span(phases, axis).first, plan.fine[axis]) / kPatchCore;
    }
    bin_of[atom] = flatten(bin, bins);
  }

  std::vector<std::int64_t> starts(volume(bins) + 1);
  for (const std::int64_t bin : bin_of) ++starts[bin];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  order.resize(args.atoms);
  for (std::int64_t atom = args.atoms; atom-- > 0;) order[--starts[bin_of[atom]]] = atom;

  std::vector<Piece> pieces;
  for (std::int64_t bin = 0; bin < volume(bins); ++bin) {
    Index corner = unflatten(bin, bins);
    for (int& cell : corner.values) cell *= kPatchCore;
    for (std::int64_t first = starts[bin]; first < starts[bin + 1]; first += kPiece) {
      const std::int64_t count = std::min(kPiece, starts[bin + 1] - first);
      pieces.push_back({corner, std::span(order).subspan(first, count)});
    }
  }
  return pieces;
}

/// The cells that the atoms of one bin reach.
class Patch {
 public:
  explicit Patch(const Plan& plan)
      : plan_(plan), side_(kPatchCore + plan.width()), cells_(volume(extents())) {}

  void spread(const Args& args, std::int64_t atom) {
    const Phases phases = args.phases(atom);
    const int width = plan_.width();
    Index first{};
    Triple<std::array<double, kMaxWidth>> values{};
    for (int axis = 0; axis < kAxes; ++axis) {
      const Span span = plan_.span(phases, axis);
      first[axis] = wrap(span.first, plan_.fine[axis]) % kPatchCore;
      for (int i = 0; i < width; ++i) values[axis][i] = plan_.windows[axis](i - span.offset);
    }
    const Complex<double> strength = args.term<double>(atom, plan_.centre());
    Row row{};
    for (int x = 0; x < width; ++x) row[x] = strength * values[0][x];
    Complex<double>* const corner = &cells_[flatten(first, extents())];
    // With its length known when compiling, a row stays in vector registers.
    if (width <= 8) return add_rows<8>(row, values[1], values[2], corner);
    if (width <= 10) return add_rows<10>(row, values[1], values[2], corner);
    if (width <= 12) return add_rows<12>(row, values[1], values[2], corner);
    add_rows<kMaxWidth>(row, values[1], values[2], corner);
  }

  /// Adds the patch to the fine grid, locking a plane at a time, and clears it.
  void flush(const Index& corner, Complex<double>* fine, std::vector<std::mutex>& planes) {
    for (int z = 0; z < side_; ++z) {
      const int plane = wrap(corner[2] + z, plan_.fine[2]);
      const std::scoped_lock lock(planes[plane]);
      for (int y = 0; y < side_; ++y) {
        const Complex<double>* from = &cells_[flatten({0, y, z}, extents())];
        Complex<double>* to =
            fine + flatten({0, wrap(corner[1] + y, plan_.fine[1]), plane}, plan_.fine);
        for (int x = 0, cell = corner[0]; x < side_; ++x) {
          to[cell] += from[x];
          if (++cell == plan_.fine[0]) cell = 0;
        }
      }
    }
    std::ranges::fill(cells_, Complex<double>{});
  }

 private:
  using Row = std::array<Complex<double>, kMaxWidth>;

  /// A spare plane takes the zeros that pad the last rows.
  Index extents() const { return {side_, side_, side_ + 1}; }

  template <int kLength>
  void add_rows(const Row& row, const std::array<double, kMaxWidth>& along_y,
                const std::array<double, kMaxWidth>& along_z, Complex<double>* corner) const {
    std::array<double, std::size_t{2} * kLength> parts{};
    std::copy_n(&row[0].re, parts.size(), parts.begin());
    for (int z = 0; z < plan_.width(); ++z) {
      for (int y = 0; y < plan_.width(); ++y) {
        double* const to = &corner[flatten({0, y, z}, extents())].re;
        const double scale = along_y[y] * along_z[z];
#pragma omp simd
        for (int i = 0; i < 2 * kLength; ++i) to[i] += scale * parts[i];
      }
    }
  }

  Plan plan_;
  int side_;
  std::vector<Complex<double>> cells_;
};

}  // namespace

void spread_on_cpu(const Args& args, const Plan& plan, Complex<double>* cells) {
  std::vector<std::int64_t> order;
  const std::vector<Piece> pieces = sort_into_pieces(args, plan, order);
  std::vector<std::mutex> planes(plan.fine[2]);
#pragma omp parallel
  {
#pragma omp for
    for (std::int64_t i = 0; i < volume(plan.fine); ++i) cells[i] = {};
    Patch patch(plan);
#pragma omp for schedule(dynamic)
    for (const Piece& piece : pieces) {
      for (const std::int64_t atom : piece.atoms) patch.spread(args, atom);
      patch.flush(piece.corner, cells, planes);
    }
  }
}

}  // namespace fourier
