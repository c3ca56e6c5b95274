// A thread for each row, which it reads three times: for the mean, for the variance and for the
// output.
#include <ladder/kernel_tools.cuh>

#include "layernorm.hpp"

template <class T>
__global__ void naive(LayerNorm<T> a) {
  const std::int64_t row = ladder::thread_index();
  if (row >= a.rows) return;
  const T* x = a.x + row * a.width;
  float sum = 0, squares = 0;
  for (int i = 0; i < a.width; ++i) sum += float(x[i]);
  const float mean = sum / a.width;
  for (int i = 0; i < a.width; ++i) squares += (float(x[i]) - mean) * (float(x[i]) - mean);
  const float scale = rsqrtf(squares / a.width + kEpsilon);
  for (int i = 0; i < a.width; ++i) {
    a.y[row * a.width + i] =
        T((float(x[i]) - mean) * scale * float(a.weight[i]) + float(a.bias[i]));
  }
}

template <class T>
static void launch(const LayerNorm<T>& a, ladder::Stream stream) {
  naive<<<ladder::blocks_for(a.rows, 128), 128, 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<LayerNorm<T>>(
      ladder::VariantInfo{.name = "naive", .change = "a thread for each row"}, launch<T>);
});
