// `warp_rows` has so many rows under way that they fall out of the cache between its three passes.
// Here a block holds its row in registers, and reads it once.
#include "layernorm.hpp"
#include "sums.cuh"

constexpr int kOwn = 16;

template <class T>
__global__ void __launch_bounds__(1024) in_registers(LayerNorm<T> a) {
  __shared__ float sums[32], squares_by_warp[32];
  const std::int64_t start = blockIdx.x * a.width;
  const int width = a.width;
  float x[kOwn], sum = 0, squares = 0;
  for (int k = 0, i = threadIdx.x; k < kOwn; ++k, i += blockDim.x) {
    x[k] = i < width ? float(a.x[start + i]) : 0;
    sum += x[k];
  }
  const float mean = block_sum(sum, sums) / width;
  for (int k = 0, i = threadIdx.x; k < kOwn; ++k, i += blockDim.x) {
    if (i < width) squares += (x[k] - mean) * (x[k] - mean);
  }
  const float scale = rsqrtf(block_sum(squares, squares_by_warp) / width + kEpsilon);
  for (int k = 0, i = threadIdx.x; k < kOwn; ++k, i += blockDim.x) {
    if (i < width)
      a.y[start + i] = T((x[k] - mean) * scale * float(a.weight[i]) + float(a.bias[i]));
  }
}

template <class T>
static void launch(const LayerNorm<T>& a, ladder::Stream stream) {
  in_registers<<<a.rows, 32 * ladder::blocks_for(a.width, 32 * kOwn), 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<LayerNorm<T>>(
      ladder::VariantInfo{.name = "registers",
                          .parent = "warp_rows",
                          .change = "a block keeps its row in registers",
                          .needs = {ladder::Need{.parameter = "width", .maximum = 1024 * kOwn}},
                          .sources = {"sums.cuh"}},
      launch<T>);
});
