// `nufft_atomics` makes an atomic for every cell of every window. Here atoms are sorted into bins,
// tensor cores sum the windows of neighbours in registers (parts/nufft/tile_sum.cuh), and only
// those sums are added atomically, in float. Watch: DRAM bytes.
#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <memory>

#include "variants/fourier/parts/nufft/library_fft.cuh"
#include "variants/fourier/parts/nufft/spread.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

// The sort is a counting sort, with one global atomic for each atom: count, reserve, place.

/// Atomics on one sector of memory queue up, so each counter gets its own.
struct alignas(32) Counter {
  int atoms;
};

/// Keeping the rank that the atomic returns saves a second round of atomics when placing.
__global__ void count_atoms(Args args, Sorted sorted, Counter* counters, int* ranks) {
  await_previous_kernel();
  sorted.tally->start();
  const std::int64_t atom = thread_index();
  if (atom < args.atoms) ranks[atom] = atomicAdd(&counters[sorted.bin_of(args, atom)].atoms, 1);
}

/// Bins need not lie in order, so each block scans its own and claims room with one atomic.
__global__ void __launch_bounds__(kBlock) reserve_runs(Sorted sorted, Counter* counters) {
  using Scan = cub::BlockScan<int, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  __shared__ int block_first;
  await_previous_kernel();
  const auto bin = static_cast<int>(thread_index());
  const bool exists = bin < volume(sorted.bins);
  const int count = exists ? counters[bin].atoms : 0;
  int first, block_count;
  Scan(scratch).ExclusiveSum(count, first, block_count);
  if (threadIdx.x == 0) block_first = atomicAdd(&sorted.tally->atoms_placed, block_count);
  __syncthreads();
  if (!exists) return;
  sorted.record(bin, {block_first + first, count});
  counters[bin].atoms = 0;  // for the next launch
}

__global__ void place_atoms(Args args, Sorted sorted, const int* ranks) {
  await_previous_kernel();
  const std::int64_t atom = thread_index();
  if (atom >= args.atoms) return;
  const int rank = ranks[atom];
  const BinnedAtom binned = sorted.pack(args, atom);
  sorted.atoms[sorted.runs[binned.bin].first + rank] = binned.atom;
}

// To scatter, a block takes a piece of a bin and sorts it again, into sub-bins so narrow in y and z
// that the windows of a sub-bin's atoms fit one tile, which a warp sums and adds to the grid with
// atomics.

/// The order of a piece's atoms by sub-bin, in shared memory.
template <int kWidth>
struct SubBins {
  static constexpr int kSide = kBinSide - kWidth + 1, kAcross = kBinSide / kSide;
  static constexpr int kCount = count_sub_bins(kWidth);

  int counts[kCount];
  int firsts[kCount];
  /// Each atom's sub-bin, and its rank there.
  std::conditional_t<kCount * kPieceSize <= 1 << 16, std::uint16_t, std::uint32_t> keys[kPieceSize];
  std::uint16_t order[kPieceSize];

  /// Called by the whole block.
  __device__ void sort(const SortedAtom* atoms, int count) {
    constexpr int kLoadsInFlight = 8;
    if (threadIdx.x < kCount) counts[threadIdx.x] = 0;
    __syncthreads();
    for (int first = threadIdx.x; first < count; first += kLoadsInFlight * kSpreadBlock) {
      SortedAtom batch[kLoadsInFlight];
#pragma unroll
      for (int j = 0; j < kLoadsInFlight; ++j) {
        batch[j] = atoms[min(first + j * kSpreadBlock, count - 1)];
      }
#pragma unroll
      for (int j = 0; j < kLoadsInFlight; ++j) {
        const int i = first + j * kSpreadBlock;
        const int sub_bin = batch[j].cell(1) / kSide + batch[j].cell(2) / kSide * kAcross;
        if (i < count) keys[i] = atomicAdd(&counts[sub_bin], 1) * kCount + sub_bin;
      }
    }
    __syncthreads();
    if (threadIdx.x < kCount) {
      int first = 0;
      for (int sub_bin = 0; sub_bin < threadIdx.x; ++sub_bin) first += counts[sub_bin];
      firsts[threadIdx.x] = first;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += kSpreadBlock) {
      order[firsts[keys[i] % kCount] + keys[i] / kCount] = i;
    }
    __syncthreads();
  }
};

/// Adds one half of a tile whose corner is at `corner`.
template <int half, class Terms>
__device__ void add_to_grid(const TileSum<Terms>& tile, const Index& corner, const Spreading& job) {
  const int x = half * kBinSide + lane_x();
  if (x >= kBinSide + Terms::kWidth - 1) return;  // No window reaches this far.
  const auto wrapped = [&](int axis, int offset) {
    const int cell = corner[axis] + offset;
    return cell < job.grid.extents[axis] ? cell : cell - job.grid.extents[axis];
  };
  tile.template for_each_cell_pair<half>([&](int z, float4 sums) {
    atomic_add(job.cell_pair(wrapped(0, x), wrapped(1, lane_y()), wrapped(2, z)), sums);
  });
}

template <class Terms>
__global__ void __launch_bounds__(kSpreadBlock, Terms::kBlocksPerMultiprocessor)
    scatter_pieces(const __grid_constant__ Spreading job) {
  using Cut = SubBins<Terms::kWidth>;
  __shared__ typename TileSum<Terms>::Scratch scratch[kSpreadWarps];
  __shared__ Cut sub_bins;
  __shared__ int next_piece;
  await_previous_kernel();
  const int warp = warp_index(), pieces = job.sorted.tally->pieces_listed;

  // Pieces differ in size, so after its first a block takes whichever is next.
  for (int index = blockIdx.x; index < pieces; index = next_piece) {
    const Piece piece = job.sorted.pieces[index];
    const SortedAtom* const atoms = job.sorted.atoms + piece.run.first;
    const Index bin = unflatten(piece.bin, job.sorted.bins);
    sub_bins.sort(atoms, piece.run.count);
    if (threadIdx.x == 0) next_piece = gridDim.x + atomicAdd(&job.sorted.tally->pieces_taken, 1);

    for (int sub_bin = warp; sub_bin < Cut::kCount; sub_bin += kSpreadWarps) {
      if (sub_bins.counts[sub_bin] == 0) continue;
      const int y = sub_bin % Cut::kAcross * Cut::kSide, z = sub_bin / Cut::kAcross * Cut::kSide;
      const std::uint16_t* const order = sub_bins.order + sub_bins.firsts[sub_bin];
      TileSum<Terms> tile(scratch[warp], job.windows);
      tile.add(sub_bins.counts[sub_bin], [&](int i) { return TileAtom{atoms[order[i]], y, z}; });
      const Index corner{kBinSide * bin[0], kBinSide * bin[1] + y, kBinSide * bin[2] + z};
      add_to_grid<0>(tile, corner, job);
      add_to_grid<1>(tile, corner, job);
    }
    __syncthreads();
  }
}

/// Every piece adds a whole bin's tiles to the grid, so they are as large as keeps the card busy.
int choose_piece_size(std::int64_t atoms, std::int64_t resident_blocks) {
  constexpr int kSmallest = 512;
  return std::clamp<std::int64_t>(2 * atoms / resident_blocks, kSmallest, kPieceSize);
}

/// Clears the grid, and scatters every bin that has any atoms.
Spread scatter_all(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  Spread spread = scatter_crowded(shapes, plan, card, 0);
  const std::size_t bytes = volume(plan.fine) * sizeof(Complex<float>);
  spread.enqueue = [bytes, scatter = spread.enqueue](const Spreading& job, Chain chain) {
    check(cudaMemsetAsync(job.grid.cells, 0, bytes, chain.stream));
    scatter(job, chain);
  };
  return spread;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup,
                      {.sort = direct_sort, .spread = scatter_all, .fft = library_fft});
}

const AddVariant variant({.name = "tensor_scatter",
                          .parent = "nufft_atomics",
                          .change = "sorted atoms are summed on tensor cores",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .cost = exact_cost,
                          .sources = with_pipeline({})},
                         prepare);

}  // namespace

Kernels direct_sort(const Args& shapes, const Sorted& sorted, const ladder::Card&) {
  const std::int64_t bins = volume(sorted.bins);
  const unsigned blocks = blocks_for(shapes.atoms, kBlock);
  const auto counters = std::make_shared<DeviceBuffer<Counter>>(std::vector<Counter>(bins));
  const auto ranks = std::make_shared<DeviceBuffer<int>>(shapes.atoms);
  return [=](const Args& args, Chain chain) {
    chain.launch(count_atoms, blocks, kBlock, 0, args, sorted, counters->data(), ranks->data());
    chain.launch(reserve_runs, blocks_for(bins, kBlock), kBlock, 0, sorted, counters->data());
    chain.launch(place_atoms, blocks, kBlock, 0, args, sorted, ranks->data());
  };
}

Spread scatter_crowded(const Args& shapes, const Plan& plan, const ladder::Card& card, int crowd) {
  const std::int64_t resident = resident_spread_blocks(plan, card);
  const int piece_size = choose_piece_size(shapes.atoms, resident);
  const unsigned blocks =
      blocks_for(std::min(most_pieces(shapes, plan, crowd, piece_size), resident), 1);
  const auto kernel = with_terms(plan, []<class Terms>(Terms) { return scatter_pieces<Terms>; });
  return {crowd, piece_size, [=](const Spreading& job, Chain chain) {
            chain.launch(kernel, blocks, kSpreadBlock, 0, job);
          }};
}

Fft library_fft(const Plan& plan, double gain, const ladder::Card&) {
  const auto fft = std::make_shared<LibraryFft<float>>(plan, gain);
  return {.tiled = false,
          .enqueue = [fft](Complex<float>* cells, Complex<float>* sums, const float* scale,
                           Chain chain) { fft->enqueue(cells, sums, scale, chain.stream); }};
}

}  // namespace fourier
