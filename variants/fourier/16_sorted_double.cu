// Where float32 is not accurate enough, `nufft_atomics` makes an atomic for every cell of every
// window. Here atoms are sorted into bins so small that all of a bin's windows fit a tile of 16^3
// cells. A block sums them on tensor cores, in double, and adds only the tile. Watch: DRAM bytes.
#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "variants/fourier/parts/countable.hpp"
#include "variants/fourier/parts/double_mma.cuh"
#include "variants/fourier/parts/nufft/binning.hpp"
#include "variants/fourier/parts/nufft/library_fft.cuh"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

constexpr int kSide = kMaxWidth;
constexpr int kBatch = 64;
constexpr int kBlocksPerMultiprocessor = 2;

__global__ void label_atoms(Args args, Binning binning, unsigned* bins, int* atoms) {
  const std::int64_t atom = thread_index();
  if (atom >= args.atoms) return;
  bins[atom] = static_cast<unsigned>(binning.bin_of(args.phases(atom)));
  atoms[atom] = static_cast<int>(atom);
}

/// Sorts the atoms' numbers by bin, with CUB. The atoms stay where they are, with all their digits.
class BinOrder {
 public:
  BinOrder(const Args& shapes, const Binning& binning)
      : binning_(binning),
        bins_(shapes.atoms),
        spare_bins_(shapes.atoms),
        atoms_(shapes.atoms),
        spare_atoms_(shapes.atoms) {
    std::size_t bytes = 0;
    sort(nullptr, bytes, nullptr);
    scratch_ = DeviceBuffer<std::byte>(std::max<std::int64_t>(1, bytes));
  }

  /// The device memory that one would take, near enough.
  static double bytes(const Args& shapes) {
    return static_cast<double>(shapes.atoms) * 2 * (sizeof(unsigned) + sizeof(int));
  }

  /// Returns where the numbers will be, in device memory.
  const int* enqueue(const Args& args, Stream stream) const {
    label_atoms<<<blocks_for(args.atoms, kBlock), kBlock, 0, stream>>>(args, binning_, bins_.data(),
                                                                       atoms_.data());
    std::size_t bytes = scratch_.bytes();
    return sort(scratch_.data(), bytes, stream);
  }

 private:
  /// With no `scratch`, only says how many bytes of it are needed.
  const int* sort(void* scratch, std::size_t& bytes, Stream stream) const {
    cub::DoubleBuffer<unsigned> bins(bins_.data(), spare_bins_.data());
    cub::DoubleBuffer<int> atoms(atoms_.data(), spare_atoms_.data());
    const int bits = std::bit_width(static_cast<std::uint64_t>(volume(binning_.bins)));
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, bins, atoms,
                                          static_cast<int>(atoms_.size()), 0, bits, stream));
    return atoms.Current();
  }

  Binning binning_;
  DeviceBuffer<unsigned> bins_, spare_bins_;
  DeviceBuffer<int> atoms_, spare_atoms_;
  DeviceBuffer<std::byte> scratch_;
};

/// An atom as its bin's tile sees it.
struct LocalAtom {
  Complex<double> strength;
  /// In cells from the tile's corner.
  Triple<double> place;
  int bin;
};

/// Its window along each axis. That along x carries the strength, as real and imaginary parts.
struct Factors {
  double x[2 * kSide], y[kSide], z[kSide];
  double padding_against_bank_conflicts[4];
};

/// A warp's planes of the tile. Rows of the products are y, and columns the doubles along x.
class Planes {
 public:
  /// Called by a whole warp, with the four lanes of every quad giving the same four atoms.
  __device__ void add(const Factors& factors, bool wanted) {
    // In this order, a quad's sums are neighbours in memory.
    const int column = quad_index() / 2 + quad_index() % 2 * 4;
    for (int z = 0; z < kPlanes; ++z) {
      const double along_z = wanted ? factors.z[first_plane_ + z] : 0;
      const double upper = along_z * factors.y[quad_index()];
      const double lower = along_z * factors.y[quad_index() + 8];
#pragma unroll
      for (int b = 0; b < kBlocks; ++b) {
        multiply_add(upper, lower, factors.x[8 * b + column], sums_[z][b]);
      }
    }
  }

  /// Adds the sums to the fine grid, and clears them.
  __device__ void flush(const Index& corner, const Index& fine, Complex<double>* cells) {
#pragma unroll
    for (int i = 0; i < kPlanes * kBlocks * 4; ++i) {
      const int z = i / 4 / kBlocks, b = i / 4 % kBlocks, y = quad_index() + i % 4 / 2 * 8;
      const int column = 8 * b + i % 2 * 4 + quad_lane();
      const Index at{(corner[0] + column / 2) % fine[0], (corner[1] + y) % fine[1],
                     (corner[2] + first_plane_ + z) % fine[2]};
      Complex<double>& cell = cells[flatten(at, fine)];
      double& sum = sums_[z][b][i % 4];
      if (sum != 0) atomicAdd(column % 2 == 0 ? &cell.re : &cell.im, sum);
      sum = 0;
    }
  }

 private:
  static constexpr int kPlanes = kSide / (kBlock / kWarpSize), kBlocks = 2 * kSide / 8;
  int first_plane_ = kPlanes * warp_index();
  double sums_[kPlanes][kBlocks][4] = {};
};

__device__ LocalAtom localise(const Args& args, const Binning& binning, int atom) {
  const Phases phases = args.phases(atom);
  LocalAtom local{.strength = args.term<double>(atom, binning.plan.centre()),
                  .bin = static_cast<int>(binning.bin_of(phases))};
  for (int axis = 0; axis < kAxes; ++axis) {
    const Span span = binning.plan.span(phases, axis);
    local.place[axis] = binning.cell_in_bin(span, axis) + span.offset;
  }
  return local;
}

/// Called by the whole block.
__device__ void make_factors(const Plan& plan, const LocalAtom* atoms, int count,
                             Factors* factors) {
  const int cell = threadIdx.x % kSide;
  for (int i = threadIdx.x / kSide; i < count; i += kBlock / kSide) {
    const auto window = [&](int axis) { return plan.windows[axis](cell - atoms[i].place[axis]); };
    const Complex<double> along_x = atoms[i].strength * window(0);
    factors[i].x[2 * cell] = along_x.re;
    factors[i].x[2 * cell + 1] = along_x.im;
    factors[i].y[cell] = window(1);
    factors[i].z[cell] = window(2);
  }
}

/// A block takes `share` atoms in the sorted `order`, whichever bins those are in.
__global__ void __launch_bounds__(kBlock, kBlocksPerMultiprocessor)
    spread_bins(Args args, Binning binning, const int* order, int share, Complex<double>* cells) {
  __shared__ LocalAtom atoms[kBatch];
  __shared__ Factors factors[kBatch];
  const std::int64_t begin = std::int64_t{blockIdx.x} * share, end = min(begin + share, args.atoms);
  Planes planes;
  int bin = -1;
  const auto flush = [&] {
    if (bin >= 0) planes.flush(binning.corner(bin), binning.plan.fine, cells);
  };
  for (std::int64_t first = begin; first < end; first += kBatch) {
    const auto count = static_cast<int>(min(end - first, std::int64_t{kBatch}));
    if (threadIdx.x < count) {
      atoms[threadIdx.x] = localise(args, binning, order[first + threadIdx.x]);
    }
    __syncthreads();
    make_factors(binning.plan, atoms, count, factors);
    __syncthreads();
    for (int i = 0; i < count;) {
      if (atoms[i].bin != bin) flush();
      bin = atoms[i].bin;
      const int mine = i + quad_lane();
      const bool wanted = mine < count && atoms[mine].bin == bin;
      planes.add(factors[wanted ? mine : i], wanted);
      i += __popc(__ballot_sync(kFullWarp, wanted) % (1 << kMmaDepth));
    }
    __syncthreads();
  }
  flush();
}

const AddVariant variant({.name = "sorted_double",
                          .parent = "nufft_atomics",
                          .change = "sorted atoms are summed on tensor cores, in double",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .cost = exact_cost,
                          .sources = {"parts/countable.hpp", "parts/device.cuh",
                                      "parts/double_mma.cuh", "parts/nufft/binning.hpp",
                                      "parts/nufft/library_fft.cu", "parts/nufft/plan.cpp",
                                      "parts/nufft/window.hpp"}},
                         sorted_double);

}  // namespace

Launcher sorted_double(const Args& shapes, const ladder::Setup& setup) {
  const Binning binning = Binning::within_tiles(exact_plan(shapes), kSide);
  const std::int64_t size = volume(binning.plan.fine);
  require_countable(shapes.atoms, "atoms");
  require_room(shapes, setup.card,
               static_cast<double>(size) * sizeof(Complex<double>) + BinOrder::bytes(shapes));
  require_countable(volume(binning.bins), "bins");
  // A long share adds a crowded bin's tile less often, and short ones keep all of the card busy.
  const int resident = kBlocksPerMultiprocessor * setup.card.multiprocessors;
  const int share = std::clamp<std::int64_t>(shapes.atoms / (4 * resident), 16, 16 * kBatch);

  return [=, order = BinOrder(shapes, binning), cells = DeviceBuffer<Complex<double>>(size),
          fft = LibraryFft<double>(binning.plan)](const Args& args, Stream stream) {
    const int* const sorted = order.enqueue(args, stream);
    clear(cells, stream);
    spread_bins<<<blocks_for(args.atoms, share), kBlock, 0, stream>>>(args, binning, sorted, share,
                                                                      cells.data());
    fft.enqueue(cells.data(), args.sums, nullptr, stream);
  };
}

}  // namespace fourier
