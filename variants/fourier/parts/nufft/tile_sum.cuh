// A warp sums atoms' windows over a tile of 16 x 8 x 8 cells, held in its registers. A window is a
// product of three factors, so sixteen atoms at a time are one matrix product:
//
//     tile[y, z][x] += sum over atoms of (Y[y] Z[z]) * (strength X[x])
//
// A lane evaluates just the factors that the tensor cores expect from it: for its four atoms, at
// cell lane / 4 of each axis.
#pragma once

#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/fast_terms.cuh"
#include "variants/fourier/parts/nufft/split_half.cuh"

namespace fourier {

/// An atom as a tile sees it.
struct TileAtom {
  SortedAtom atom;
  /// The tile's corner, in cells past that of the atom's bin.
  int y;
  int z;

  __device__ bool reaches_tile(int width) const {
    return atom.cell(1) + width > y && atom.cell(2) + width > z;
  }
};

/// This lane's first cell in each half of a tile.
__device__ inline int lane_x() { return 2 * (threadIdx.x % 4); }
__device__ inline int lane_y() { return threadIdx.x % kWarpSize / 4; }

/// `Terms` is FastTerms or PreciseTerms.
template <class Terms>
class TileSum {
 public:
  static constexpr int kSide = kBinSide;
  static constexpr int kStep = 16;
  static constexpr int kQueue = 64;

  /// Shared memory, one for each warp.
  struct alignas(16) Scratch {
    /// A ring of the atoms that wait for a full step.
    float centres[kAxes][kQueue];
    float strengths[2][kQueue];
    /// Every lane needs Z at all eight cells, for its two pairs of atoms.
    struct alignas(16) {
      Split pairs[2];
    } along_z[kSide][4];
  };

  __device__ TileSum(Scratch& scratch, const Triple<FloatWindow>& windows)
      : scratch_(scratch), windows_(windows) {}

  /// Adds those of atom_at(0), ..., atom_at(count - 1) that reach the tile.
  template <class GetAtom>
  __device__ void add(int count, const GetAtom& atom_at) {
    int head = 0, tail = 0;
    for (int first = 0; first < count; first += kWarpSize) {
      const bool exists = first + lane() < count;
      const TileAtom next = exists ? atom_at(first + lane()) : TileAtom{};
      const bool wanted = exists && next.reaches_tile(Terms::kWidth);
      const unsigned all_wanted = __ballot_sync(kFullWarp, wanted);
      if (wanted) enqueue(tail + __popc(all_wanted & ((1U << lane()) - 1)), next);
      tail += __popc(all_wanted);
      if (first + kWarpSize >= count) {
        const int padding = -tail & (kStep - 1);
        if (lane() < padding) enqueue(tail + lane(), {});
        tail += padding;
      }
      __syncwarp();
      for (; head + kStep <= tail; head += kStep) add_step(head & (kQueue - 1));
    }
  }

  /// Calls visit(z, two cells) for this lane's cells in one half of the tile along x. They are at
  /// lane_x() in that half, and at lane_y().
  template <int half, class Visit>
  __device__ void for_each_cell_pair(const Visit& visit) const {
#pragma unroll
    for (int z = 0; z < kSide; ++z) {
      const float* re = &sums_[z / 2][2 * half][z % 2 * 2];
      const float* im = &sums_[z / 2][2 * half + 1][z % 2 * 2];
      visit(z, make_float4(re[0], im[0], re[1], im[1]));
    }
  }

  /// Moves the tile on by eight cells along x, dropping its first half.
  __device__ void advance() {
    for (auto& rows : sums_) {
      for (int part = 0; part < 2; ++part) {
        for (int i = 0; i < 4; ++i) {
          rows[part][i] = rows[2 + part][i];
          rows[2 + part][i] = 0;
        }
      }
    }
  }

 private:
  __device__ static int lane() { return threadIdx.x % kWarpSize; }

  __device__ void enqueue(int slot, const TileAtom& entry) {
    slot &= kQueue - 1;
    scratch_.centres[0][slot] = Terms::position(0, entry.atom, 0);
    scratch_.centres[1][slot] = Terms::position(1, entry.atom, entry.y);
    scratch_.centres[2][slot] = Terms::position(2, entry.atom, entry.z);
    const Complex<float> strength = Terms::strength(entry.atom);
    scratch_.strengths[0][slot] = strength.re;
    scratch_.strengths[1][slot] = strength.im;
  }

  __device__ float window(int axis, float distance) const {
    return Terms::window(windows_[axis], distance);
  }

  struct alignas(16) Four {
    float of[4];
  };

  __device__ void add_step(int head) {
    const int group = lane() % 4;
    const auto mine = [&](const float* ring) {
      return reinterpret_cast<const Four*>(ring + head)[group];
    };
    const Four x = mine(scratch_.centres[0]), y = mine(scratch_.centres[1]);
    const Four z = mine(scratch_.centres[2]);
    const Four parts[] = {mine(scratch_.strengths[0]), mine(scratch_.strengths[1])};
    const float cell = Terms::position(0, lane_y()),
                far_cell = Terms::position(0, lane_y() + kSide);
    const float midway = (cell + far_cell) / 2, across = Terms::position(1, lane_y());

    // By column block: re and im for x < 8, then for x >= 8.
    Split along_x[4][2], along_y[2], along_z[2];
#pragma unroll
    for (int pair = 0; pair < 2; ++pair) {
      const int a = 2 * pair, b = a + 1;
      along_y[pair] = split(window(1, across - y.of[a]), window(1, across - y.of[b]));
      along_z[pair] = split(window(2, across - z.of[a]), window(2, across - z.of[b]));
      // A window reaches `cell` or `cell` + 8, never both, so one evaluation serves the two.
      const bool a_far = x.of[a] > midway, b_far = x.of[b] > midway;
      const float at_a = window(0, (a_far ? far_cell : cell) - x.of[a]);
      const float at_b = window(0, (b_far ? far_cell : cell) - x.of[b]);
      const unsigned far = (a_far ? 0xffff : 0) | (b_far ? 0xffff0000 : 0);
#pragma unroll
      for (int part = 0; part < 2; ++part) {
        const Split factor = split(at_a * parts[part].of[a], at_b * parts[part].of[b]);
        along_x[part][pair] = masked(factor, ~far);
        along_x[2 + part][pair] = masked(factor, far);
      }
    }
    scratch_.along_z[lane_y()][group] = {along_z[0], along_z[1]};
    __syncwarp();

#pragma unroll
    for (int rows = 0; rows < 4; ++rows) {
      const auto even = scratch_.along_z[2 * rows][group];
      const auto odd = scratch_.along_z[2 * rows + 1][group];
      const Split yz[] = {along_y[0] * even.pairs[0], along_y[0] * odd.pairs[0],
                          along_y[1] * even.pairs[1], along_y[1] * odd.pairs[1]};
      float step[4][4] = {};
      auto& sums = Terms::kSumsOnTensorCores ? sums_[rows] : step;
      for (int c = 0; c < 4; ++c) multiply_add<&Split::low, &Split::high>(yz, along_x[c], sums[c]);
      for (int c = 0; c < 4; ++c) multiply_add<&Split::high, &Split::low>(yz, along_x[c], sums[c]);
      for (int c = 0; c < 4; ++c) multiply_add<&Split::high, &Split::high>(yz, along_x[c], sums[c]);
      if constexpr (!Terms::kSumsOnTensorCores) {
        for (int i = 0; i < 16; ++i) sums_[rows][i / 4][i % 4] += step[i / 4][i % 4];
      }
    }
    __syncwarp();
  }

  Scratch& scratch_;
  const Triple<FloatWindow>& windows_;
  /// By block of 16 rows (two planes of z), by block of 8 columns, then this lane's fragment.
  float sums_[4][4][4] = {};
};

}  // namespace fourier
