// A block takes a piece of a crowded bin and sorts it again, into sheaves of 8 x 2 x 2 cells. A
// sheaf's atoms fit one tile, so each is multiplied out once, where gathering does it about three
// times. The price is adding every tile to the grid with atomics, which only a crowd repays.
#include "variants/fourier/parts/nufft/spread.cuh"

namespace fourier {
namespace {

constexpr int kSheafSide = TileSum::kSide - kTensorWidth + 1;
constexpr int kSheavesAcross = kBinSide / kSheafSide;
constexpr int kSheaves = kSheavesAcross * kSheavesAcross;
static_assert(kSheaves * kPieceSize <= 1 << 16, "a sheaf and a rank share 16 bits");

/// The order of a piece's atoms by sheaf, in shared memory.
struct Sheaves {
  int counts[kSheaves];
  int firsts[kSheaves];
  std::uint16_t tickets[kPieceSize];
  std::uint16_t order[kPieceSize];

  /// Called by the whole block.
  __device__ void sort(const SortedAtom* atoms, int count) {
    constexpr int kLoadsInFlight = 8;
    if (threadIdx.x < kSheaves) counts[threadIdx.x] = 0;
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
        const int sheaf =
            batch[j].cell(1) / kSheafSide + batch[j].cell(2) / kSheafSide * kSheavesAcross;
        if (i < count) tickets[i] = atomicAdd(&counts[sheaf], 1) * kSheaves + sheaf;
      }
    }
    __syncthreads();
    if (threadIdx.x < kSheaves) {
      int first = 0;
      for (int sheaf = 0; sheaf < threadIdx.x; ++sheaf) first += counts[sheaf];
      firsts[threadIdx.x] = first;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += kSpreadBlock) {
      order[firsts[tickets[i] % kSheaves] + tickets[i] / kSheaves] = i;
    }
    __syncthreads();
  }
};

/// Adds one half of a tile whose corner is at `corner`.
template <int half>
__device__ void add_to_grid(const TileSum& tile, const Index& corner, const Spreading& job) {
  const int x = half * kBinSide + TileSum::lane_x();
  if (x >= kBinSide + kTensorWidth - 1) return;  // No window reaches this far.
  const auto wrapped = [&](int axis, int offset) {
    const int cell = corner[axis] + offset;
    return cell < job.grid.extents[axis] ? cell : cell - job.grid.extents[axis];
  };
  tile.for_each_cell_pair<half>([&](int z, float4 sums) {
    atomic_add(job.cell_pair(wrapped(0, x), wrapped(1, TileSum::lane_y()), wrapped(2, z)), sums);
  });
}

__global__ void __launch_bounds__(kSpreadBlock, kSpreadBlocksPerMultiprocessor)
    scatter_sheaves(const __grid_constant__ Spreading job) {
  __shared__ TileSum::Scratch scratch[kSpreadWarps];
  __shared__ Sheaves sheaves;
  __shared__ int next_piece;
  await_previous_kernel();
  const int warp = warp_index(), pieces = job.sorted.tally->pieces_listed;

  // Pieces differ in size, so after its first a block takes whichever is next.
  for (int index = blockIdx.x; index < pieces; index = next_piece) {
    const Piece piece = job.sorted.pieces[index];
    const SortedAtom* const atoms = job.sorted.atoms + piece.run.first;
    const Index bin = unflatten(piece.bin, job.sorted.bins);
    sheaves.sort(atoms, piece.run.count);
    if (threadIdx.x == 0) next_piece = gridDim.x + atomicAdd(&job.sorted.tally->pieces_taken, 1);

    for (int sheaf = warp; sheaf < kSheaves; sheaf += kSpreadWarps) {
      if (sheaves.counts[sheaf] == 0) continue;
      const int y = sheaf % kSheavesAcross * kSheafSide, z = sheaf / kSheavesAcross * kSheafSide;
      const std::uint16_t* const order = sheaves.order + sheaves.firsts[sheaf];
      TileSum tile(scratch[warp], job.windows);
      tile.add(sheaves.counts[sheaf], [&](int i) { return Visitor{atoms[order[i]], y, z}; });
      const Index corner{kBinSide * bin[0], kBinSide * bin[1] + y, kBinSide * bin[2] + z};
      add_to_grid<0>(tile, corner, job);
      add_to_grid<1>(tile, corner, job);
    }
    __syncthreads();
  }
}

}  // namespace

void scatter_pieces(const Spreading& spreading, unsigned blocks, Chain chain) {
  chain.launch(scatter_sheaves, blocks, kSpreadBlock, 0, spreading);
}

}  // namespace fourier
