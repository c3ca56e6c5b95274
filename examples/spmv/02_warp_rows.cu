// In `naive`, a warp reads 32 different rows at once. Here it shares one row, so its loads are
// coalesced.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <ladder/kernel_tools.cuh>

#include "spmv.hpp"

namespace cg = cooperative_groups;

template <class T>
__global__ void warp_rows(Spmv<T> a) {
  const auto lanes = cg::tiled_partition<32>(cg::this_thread_block());
  const std::int64_t row = ladder::thread_index() / 32;
  if (row >= a.y.size) return;
  T sum = 0;
  const unsigned end = a.offsets[row + 1];
  for (unsigned i = a.offsets[row] + lanes.thread_rank(); i < end; i += 32)
    sum += a.values[i] * a.x[a.indices[i]];
  sum = cg::reduce(lanes, sum, cg::plus<T>());
  if (lanes.thread_rank() == 0) a.y[row] = sum;
}

template <class T>
static void launch(const Spmv<T>& a, ladder::Stream stream) {
  warp_rows<<<ladder::blocks_for(a.y.size, 256 / 32), 256, 0, stream>>>(a);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<Spmv<T>>(
      ladder::VariantInfo{.name = "warp_rows", .parent = "naive", .change = "a warp for each row"},
      launch<T>);
});
