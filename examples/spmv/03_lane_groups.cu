// On short rows most of `warp_rows`' lanes are idle. Here a row gets a group of lanes, whose size
// the prepare phase picks from the mean length of a row.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <ladder/kernel_tools.cuh>

#include "spmv.hpp"

namespace cg = cooperative_groups;

template <int kLanes, class T>
__global__ void lane_groups(Spmv<T> a) {
  const auto lanes = cg::tiled_partition<kLanes>(cg::this_thread_block());
  const std::int64_t row = ladder::thread_index() / kLanes;
  if (row >= a.y.size) return;
  T sum = 0;
  const unsigned end = a.offsets[row + 1];
  for (unsigned i = a.offsets[row] + lanes.thread_rank(); i < end; i += kLanes)
    sum += a.values[i] * a.x[a.indices[i]];
  sum = cg::reduce(lanes, sum, cg::plus<T>());
  if (lanes.thread_rank() == 0) a.y[row] = sum;
}

/// Gives each lane about four entries, so that it has several loads in flight.
template <class T, int kLanes = 32>
static ladder::Launcher<Spmv<T>> prepare(const Spmv<T>& shapes, const ladder::Setup& setup) {
  if constexpr (kLanes > 1) {
    if (shapes.values.size < 3 * kLanes * shapes.y.size)
      return prepare<T, kLanes / 2>(shapes, setup);
  }
  const ladder::Launcher<Spmv<T>> launcher = [](const Spmv<T>& a, ladder::Stream stream) {
    lane_groups<kLanes><<<ladder::blocks_for(a.y.size, 256 / kLanes), 256, 0, stream>>>(a);
  };
  return launcher.noting("groups of " + std::to_string(kLanes));
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<Spmv<T>>(
      ladder::VariantInfo{
          .name = "lane_groups", .parent = "warp_rows", .change = "fewer lanes for shorter rows"},
      prepare<T>);
});
