// In bfloat16, a warp can multiply 16 by 16 fragments on the tensor cores, summing in float. Here
// each warp takes 32 by 32 elements of C, and loads its fragments straight from global memory.
#include "fragments.cuh"

namespace {

constexpr int kTile = 64, kWarps = 4;

__global__ void tensor_cores([[maybe_unused]] Gemm<bfloat16> g) {
#if __CUDA_ARCH__ >= 800
  __shared__ alignas(32) float staging[kWarps][kSide * kSide];
  const int warp = threadIdx.x / ladder::kWarpSize;
  const std::int64_t top = blockIdx.y * kTile + warp / 2 * 32,
                     left = blockIdx.x * kTile + warp % 2 * 32;
  WarpSums<2, 2> sums;
  for (std::int64_t i = 0; i < g.k; i += kSide)
    sums.add_product(g.a + top * g.k + i, g.k, g.b + i * g.n + left, g.n);
  sums.write(g.c + top * g.n + left, g.n, staging[warp]);
#endif
}

ladder::Launcher<Gemm<bfloat16>> prepare(const Gemm<bfloat16>&, const ladder::Setup&) {
  require_bfloat16(tensor_cores);
  return [](const Gemm<bfloat16>& g, ladder::Stream stream) {
    tensor_cores<<<dim3(g.n / kTile, g.m / kTile), kWarps * ladder::kWarpSize, 0, stream>>>(g);
  };
}

const ladder::AddVariant<Gemm<bfloat16>> variant(
    {.name = "tensor_cores",
     .parent = "coalesced",
     .change = "warps multiply fragments",
     .flops = in_tensor_bf16,
     .needs = {{"m", kTile}, {"n", kTile}, {"k", kSide}},
     .sources = {"fragments.cuh"}},
    prepare);

}  // namespace
