// `registers` spends an instruction on every 2 or 4 bytes, and has too few bytes in flight to fill
// the bus. Here each load and store moves a pack of 16.
#include "layernorm.hpp"
#include "sums.cuh"

constexpr int kPacks = 2;

template <class T>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(T);
  T values[kSize];

  /// Through uint4, since the compiler would copy bfloat16s one at a time.
  __device__ static Pack load(const T* array, std::int64_t index) {
    Pack pack;
    reinterpret_cast<uint4&>(pack) = __ldg(reinterpret_cast<const uint4*>(array) + index);
    return pack;
  }
  __device__ void store(T* array, std::int64_t index) const {
    reinterpret_cast<uint4*>(array)[index] = reinterpret_cast<const uint4&>(*this);
  }
};

template <class T>
__global__ void __launch_bounds__(1024) packed(LayerNorm<T> a) {
  __shared__ float sums[32], squares_by_warp[32];
  const int packs = a.width / Pack<T>::kSize;
  const std::int64_t start = std::int64_t{blockIdx.x} * packs;
  Pack<T> x[kPacks];
  float sum = 0, squares = 0;
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < kPacks; ++k, i += blockDim.x) {
    x[k] = i < packs ? Pack<T>::load(a.x, start + i) : Pack<T>{};
  }
  for (const Pack<T>& pack : x) {
    for (const T& value : pack.values) sum += float(value);
  }
  const float mean = block_sum(sum, sums) / (packs * Pack<T>::kSize);
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < kPacks; ++k, i += blockDim.x) {
    if (i >= packs) break;
    for (const T& value : x[k].values) squares += (float(value) - mean) * (float(value) - mean);
  }
  const float scale =
      rsqrtf(block_sum(squares, squares_by_warp) / (packs * Pack<T>::kSize) + kEpsilon);
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < kPacks; ++k, i += blockDim.x) {
    if (i >= packs) break;
    const Pack<T> weight = Pack<T>::load(a.weight, i), bias = Pack<T>::load(a.bias, i);
    Pack<T> y;
    for (int j = 0; j < Pack<T>::kSize; ++j) {
      y.values[j] = T((float(x[k].values[j]) - mean) * scale * float(weight.values[j]) +
                      float(bias.values[j]));
    }
    y.store(a.y, start + i);
  }
}

template <class T>
static void launch(const LayerNorm<T>& a, ladder::Stream stream) {
  packed<<<a.rows, 32 * ladder::blocks_for(a.width, 32 * kPacks * Pack<T>::kSize), 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  constexpr int kSize = Pack<T>::kSize;
  ladder::AddVariant<LayerNorm<T>>(
      ladder::VariantInfo{
          .name = "packed",
          .parent = "registers",
          .change = "16-byte loads and stores",
          .needs = {ladder::Need{
              .parameter = "width", .multiple_of = kSize, .maximum = 1024 * kPacks * kSize}},
          .sources = {"sums.cuh"}},
      launch<T>);
});
