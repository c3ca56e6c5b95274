// A block's 128 by 128 tile of C, shared among its warps so that all accesses are 16 bytes wide and
// free of bank conflicts.
#pragma once

#include "gemm.hpp"

inline constexpr int kTile = 128, kDepth = 8;
/// A thread's sums, in squares of 4 by 4. A warp's threads stand in 8 rows of 4 such squares.
inline constexpr int kOwnRows = 8, kOwnColumns = 16;
inline constexpr int kThreads = kTile * kTile / (kOwnRows * kOwnColumns);

__device__ inline float4& four(float& first) { return reinterpret_cast<float4&>(first); }
__device__ inline float4 four(const float& first) { return reinterpret_cast<const float4&>(first); }

/// `kDepth` columns of A and rows of B. A is transposed, so that a thread's rows lie side by side.
struct alignas(16) Slab {
  float a[kDepth][kTile + 4];
  float b[kDepth][kTile];
};

/// A thread's share of a slab, on its way from global to shared memory.
class SlabLoader {
 public:
  __device__ explicit SlabLoader(const Gemm<float>& g)
      : a_(g.a + (blockIdx.y * kTile + a_row()) * g.k + a_column()),
        b_(g.b + b_row() * g.n + blockIdx.x * kTile + b_column()) {}

  __device__ void fetch_next(const Gemm<float>& g) {
    for (int i = 0; i < kLoads; ++i) {
      from_a_[i] = four(a_[i * (kTile / kLoads) * g.k]);
      from_b_[i] = four(b_[i * (kDepth / kLoads) * g.n]);
    }
    a_ += kDepth;
    b_ += kDepth * g.n;
  }

  __device__ void store(Slab& slab) const {
    for (int i = 0; i < kLoads; ++i) {
      const int row = a_row() + i * (kTile / kLoads);
      slab.a[a_column()][row] = from_a_[i].x;
      slab.a[a_column() + 1][row] = from_a_[i].y;
      slab.a[a_column() + 2][row] = from_a_[i].z;
      slab.a[a_column() + 3][row] = from_a_[i].w;
      four(slab.b[b_row() + i * (kDepth / kLoads)][b_column()]) = from_b_[i];
    }
  }

 private:
  static constexpr int kLoads = kTile * kDepth / (4 * kThreads);

  __device__ static int a_row() { return threadIdx.x / (kDepth / 4); }
  __device__ static int a_column() { return threadIdx.x % (kDepth / 4) * 4; }
  __device__ static int b_row() { return threadIdx.x / (kTile / 4); }
  __device__ static int b_column() { return threadIdx.x % (kTile / 4) * 4; }

  const float* a_;
  const float* b_;
  float4 from_a_[kLoads], from_b_[kLoads];
};

/// What a thread needs of one column of A and one row of B.
struct alignas(16) Operands {
  float a[kOwnRows];
  float b[kOwnColumns];
};

class ThreadTile {
 public:
  __device__ Operands operands(const Slab& slab, int i) const {
    Operands loaded;
    for (int y = 0; y < kOwnRows; y += 4) four(loaded.a[y]) = four(slab.a[i][row_ + 8 * y]);
    for (int x = 0; x < kOwnColumns; x += 4) four(loaded.b[x]) = four(slab.b[i][column_ + 4 * x]);
    return loaded;
  }

  __device__ void add_product(const Operands& operands) {
    for (int y = 0; y < kOwnRows; ++y) {
      for (int x = 0; x < kOwnColumns; ++x) sums_[y][x] += operands.a[y] * operands.b[x];
    }
  }

  __device__ void write(const Gemm<float>& g) const {
    float* const corner = g.c + (blockIdx.y * kTile + row_) * g.n + blockIdx.x * kTile + column_;
#pragma unroll
    for (int y = 0; y < kOwnRows; ++y) {
      for (int x = 0; x < kOwnColumns; x += 4) {
        four(corner[(y / 4 * 32 + y % 4) * g.n + 4 * x]) = {sums_[y][x], sums_[y][x + 1],
                                                            sums_[y][x + 2], sums_[y][x + 3]};
      }
    }
  }

 private:
  static constexpr int kWarpsAcross = kTile / (4 * kOwnColumns);

  int row_ = threadIdx.x / 32 / kWarpsAcross * 8 * kOwnRows + threadIdx.x % 32 / 4 * 4;
  int column_ = threadIdx.x / 32 % kWarpsAcross * 4 * kOwnColumns + threadIdx.x % 4 * 4;
  float sums_[kOwnRows][kOwnColumns] = {};
};

inline std::vector<ladder::Need> whole_tiles() {
  return {{"m", kTile}, {"n", kTile}, {"k", kDepth, kDepth}};
}
