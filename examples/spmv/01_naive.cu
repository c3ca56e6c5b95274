// A thread for each row.
#include <ladder/kernel_tools.cuh>

#include "spmv.hpp"

template <class T>
__global__ void naive(Spmv<T> a) {
  const std::int64_t row = ladder::thread_index();
  if (row >= a.y.size) return;
  T sum = 0;
  for (int i = a.offsets[row]; i < a.offsets[row + 1]; ++i) sum += a.values[i] * a.x[a.indices[i]];
  a.y[row] = sum;
}

template <class T>
static void launch(const Spmv<T>& a, ladder::Stream stream) {
  naive<<<ladder::blocks_for(a.y.size, 256), 256, 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<Spmv<T>>(
      ladder::VariantInfo{.name = "naive", .change = "a thread for each row"}, launch<T>);
});
