// On a small plane `wide_loads` has loads to spare, and a whole warp waits on one lane's fit. Here
// a plane gets only the lanes it can keep busy, and a warp takes several. Watch: instructions.
#include <algorithm>
#include <bit>

#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/lane_groups.cuh"
#include "variants/peak/parts/top_variants.cuh"
#include "variants/peak/parts/wide_loads.cuh"

namespace peak {
namespace {

constexpr int kBlock = 128;

template <int kLanes>
__global__ void __launch_bounds__(kBlock) search_by_group(Args args) {
  const std::int64_t p = thread_index() / kLanes;
  const int lane = threadIdx.x % kLanes;
  // Lanes past the last plane scan nothing, but stay for the shuffles.
  const int end = p < args.count ? args.plane_size() : 0;
  const Candidate best = reduce_lanes<kLanes>(scan_wide<kLanes>(args.plane(p), 0, end, lane));
  if (lane == 0 && p < args.count) args.peaks[p] = fit(args, p, best.at);
}

template <int kLanes>
void launch(const Args& args, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.count, kBlock / kLanes);
  search_by_group<kLanes><<<blocks, kBlock, 0, stream>>>(args);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return fit_given();
  return lane_groups(shapes, static_cast<int>(setup.knobs.integer("lanes")));
}

const AddVariant variant({.name = "lane_groups",
                          .parent = "wide_loads",
                          .change = "small planes share a warp",
                          .techniques = {"on_chip", "reduction"},
                          .contender = true,
                          .knobs = {{.name = "lanes",
                                     .value = 0,
                                     .help = "lanes per plane; 0 picks by size",
                                     .choices = {"0", "1", "2", "4", "8", "16", "32"}}},
                          .sources = {"02_naive.cu", "parts/lane_groups.cuh",
                                      "parts/wide_loads.cuh"}},
                         prepare);

}  // namespace

int busy_lanes(const Args& shapes) {
  const auto lanes = ladder::ceil_div(shapes.plane_size(), kElementsInFlight);
  return static_cast<int>(std::bit_ceil<unsigned>(std::min<std::int64_t>(lanes, kWarpSize)));
}

Launcher lane_groups(const Args& shapes, int lanes) {
  return with_lanes(lanes > 0 ? lanes : busy_lanes(shapes),
                    [](auto constant) { return Launcher(launch<constant.value>); });
}

ladder::StreamingWork lane_groups_work(const Args& shapes) {
  const int lanes = busy_lanes(shapes);
  return search_work(shapes, ladder::ceil_div(shapes.count, kBlock / lanes),
                     ladder::ceil_div(shapes.plane_size(), lanes * kElementsInFlight));
}

}  // namespace peak
