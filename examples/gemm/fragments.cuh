// A warp's part of C on the tensor cores, in fragments of 16 by 16.
#pragma once

#include <mma.h>

#include "gemm.hpp"

/// The tensor cores have bfloat16 from sm_80 on. For an older card the kernels are empty.
template <class Kernel>
void require_bfloat16(Kernel* kernel) {
  if (ladder::compiled_capability(kernel) < 80)
    throw ladder::Unsupported("it needs sm_80 or later");
}

inline constexpr int kSide = 16;

#if __CUDA_ARCH__ >= 800

namespace wmma = nvcuda::wmma;

template <int kDown, int kAcross>
class WarpSums {
 public:
  __device__ WarpSums() {
    for (auto& row : sums_) {
      for (auto& sum : row) wmma::fill_fragment(sum, 0);
    }
  }

  /// Adds the product of 16 columns of A and 16 rows of B, from global or shared memory.
  __device__ void add_product(const bfloat16* a, int a_stride, const bfloat16* b, int b_stride) {
    wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, bfloat16, wmma::row_major> of_a[kDown];
    wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, bfloat16, wmma::row_major> of_b;
#pragma unroll
    for (int y = 0; y < kDown; ++y)
      wmma::load_matrix_sync(of_a[y], a + y * kSide * a_stride, a_stride);
#pragma unroll
    for (int x = 0; x < kAcross; ++x) {
      wmma::load_matrix_sync(of_b, b + x * kSide, b_stride);
#pragma unroll
      for (int y = 0; y < kDown; ++y) wmma::mma_sync(sums_[y][x], of_a[y], of_b, sums_[y][x]);
    }
  }

  /// The sums are floats in a layout of the card's own, so they pass through `staging`, the warp's
  /// 16 by 16 floats of shared memory, to be rounded.
  __device__ void write(bfloat16* c, std::int64_t stride, float* staging) const {
    const int lane = threadIdx.x % ladder::kWarpSize;
#pragma unroll
    for (int i = 0; i < kDown * kAcross; ++i) {
      wmma::store_matrix_sync(staging, sums_[i / kAcross][i % kAcross], kSide, wmma::mem_row_major);
      __syncwarp();
      alignas(16) bfloat16 eight[8];
      for (int j = 0; j < 8; ++j) eight[j] = bfloat16(staging[8 * lane + j]);
      bfloat16* const to =
          c + (i / kAcross * kSide + lane / 2) * stride + i % kAcross * kSide + lane % 2 * 8;
      *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(eight);
      __syncwarp();
    }
  }

 private:
  wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float> sums_[kDown][kAcross];
};

#endif
