// In `naive`, a warp's loads are a whole row apart. Here a warp shares one row, so they are
// coalesced.
#include <ladder/kernel_tools.cuh>

#include "layernorm.hpp"
#include "sums.cuh"

template <class T>
__global__ void warp_rows(LayerNorm<T> a) {
  const std::int64_t row = ladder::thread_index() / 32;
  const int lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  const T* x = a.x + row * a.width;
  float sum = 0, squares = 0;
  for (int i = lane; i < a.width; i += 32) sum += float(x[i]);
  const float mean = warp_sum(sum) / a.width;
  for (int i = lane; i < a.width; i += 32) squares += (float(x[i]) - mean) * (float(x[i]) - mean);
  const float scale = rsqrtf(warp_sum(squares) / a.width + kEpsilon);
  for (int i = lane; i < a.width; i += 32) {
    a.y[row * a.width + i] =
        T((float(x[i]) - mean) * scale * float(a.weight[i]) + float(a.bias[i]));
  }
}

template <class T>
static void launch(const LayerNorm<T>& a, ladder::Stream stream) {
  warp_rows<<<ladder::blocks_for(a.rows, 4), 4 * 32, 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<LayerNorm<T>>(ladder::VariantInfo{.name = "warp_rows",
                                                       .parent = "naive",
                                                       .change = "a warp for each row",
                                                       .sources = {"sums.cuh"}},
                                   launch<T>);
});
