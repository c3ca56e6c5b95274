// `tensor_cores` starves: each fragment that it fetches from global memory is used only twice. Here
// a block shares slabs of A and B, which are copied to shared memory two slabs ahead of their use.
#include <cuda_pipeline_primitives.h>

#include <ladder/kernel_tools.cuh>

#include "fragments.cuh"

namespace {

constexpr int kTile = 128, kDepth = 32, kStages = 3, kThreads = 128;

/// The padding spreads a fragment's rows over the banks.
struct alignas(128) Slab {
  bfloat16 a[kTile][kDepth + 8];
  bfloat16 b[kDepth][kTile + 8];
};

__global__ void __launch_bounds__(kThreads, 2) async_tiles([[maybe_unused]] Gemm<bfloat16> g) {
#if __CUDA_ARCH__ >= 800
  extern __shared__ Slab slabs[];
  const std::int64_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int count = g.k / kDepth;
  const auto start_copying = [&](int number) {
    Slab& slab = slabs[number % kStages];
    const std::int64_t first = number * kDepth;
#pragma unroll
    for (int pass = 0; pass < kTile * kDepth / (8 * kThreads) && number < count; ++pass) {
      const int i = 8 * (pass * kThreads + threadIdx.x);
      __pipeline_memcpy_async(&slab.a[i / kDepth][i % kDepth],
                              &g.a[(top + i / kDepth) * g.k + first + i % kDepth], 16);
      __pipeline_memcpy_async(&slab.b[i / kTile][i % kTile],
                              &g.b[(first + i / kTile) * g.n + left + i % kTile], 16);
    }
    __pipeline_commit();
  };

  const int warp = threadIdx.x / ladder::kWarpSize, row = warp / 2 * 64, column = warp % 2 * 64;
  WarpSums<4, 4> sums;
  for (int number = 0; number < kStages - 1; ++number) start_copying(number);
  for (int number = 0; number < count; ++number) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();  // This slab has arrived, and every warp has finished with the last.
    start_copying(number + kStages - 1);
    const Slab& slab = slabs[number % kStages];
#pragma unroll
    for (int i = 0; i < kDepth; i += kSide)
      sums.add_product(&slab.a[row][i], kDepth + 8, &slab.b[i][column], kTile + 8);
  }
  __syncthreads();
  sums.write(g.c + (top + row) * g.n + left + column, g.n,
             reinterpret_cast<float*>(slabs) + warp * kSide * kSide);
#endif
}

ladder::Launcher<Gemm<bfloat16>> prepare(const Gemm<bfloat16>&, const ladder::Setup&) {
  require_bfloat16(async_tiles);
  ladder::allow_shared_bytes(async_tiles, kStages * sizeof(Slab));
  return [](const Gemm<bfloat16>& g, ladder::Stream stream) {
    async_tiles<<<dim3(g.n / kTile, g.m / kTile), kThreads, kStages * sizeof(Slab), stream>>>(g);
  };
}

const ladder::AddVariant<Gemm<bfloat16>> variant(
    {.name = "async_tiles",
     .parent = "tensor_cores",
     .change = "a pipeline of slabs in shared memory",
     .flops = in_tensor_bf16,
     .needs = {{"m", kTile}, {"n", kTile}, {"k", kDepth}},
     .sources = {"fragments.cuh"}},
    prepare);

}  // namespace
