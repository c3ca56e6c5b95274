// In `lane_groups` the planes push the results out of L2, and DRAM keeps turning from reading to
// writing. Here planes are copied to shared memory, where the fit finds its neighbours, so L2 can
// be told to drop them first and keep the results. Watch: DRAM bytes.
#include <algorithm>

#include "variants/peak/parts/fit_kernel.cuh"
#include "variants/peak/parts/lane_groups.cuh"
#include "variants/peak/parts/top_variants.cuh"
#include "variants/peak/parts/wide_loads.cuh"

namespace peak {
namespace {

constexpr int kBlock = kTileSize / kElementsInFlight;

/// Starts copying four floats, from and to multiples of 16 bytes, with an evict-first hint for L2.
__device__ void copy_async(float* shared, const float* global) {
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;"
               :
               : "r"(address), "l"(global), "l"(policy)
               : "memory");
#else
  for (int i = 0; i < 4; ++i) shared[i] = global[i];
#endif
}

/// Copies `size` floats into the tile, as the whole block, and returns where they start in it.
__device__ const float* load_tile(float* tile, const float* source, int size) {
  // The planes lie as far past a multiple of 16 bytes in the tile as they do in memory.
  const int lead = reinterpret_cast<std::uintptr_t>(source) / sizeof(float) % 4;
  const int body = min(size, (4 - lead) % 4), tail = size - (size - body) % 4;
  for (int i = body + 4 * threadIdx.x; i < tail; i += 4 * kBlock) {
    copy_async(tile + lead + i, source + i);
  }
  // Up to three floats at each end lie outside the whole quads.
  const int edge = threadIdx.x < body ? threadIdx.x : tail + threadIdx.x - body;
  if (edge < size) tile[lead + edge] = source[edge];
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
  return tile + lead;
}

template <int kLanes>
__global__ void __launch_bounds__(kBlock) search_in_tile(Args args, int planes_per_tile) {
  __shared__ alignas(16) float tile[kTileSize + 4];
  __shared__ int found[kBlock / kLanes];
  const std::int64_t first = std::int64_t{blockIdx.x} * planes_per_tile;
  const int count = min(std::int64_t{planes_per_tile}, args.count - first);
  const int size = args.plane_size();
  const float* planes = load_tile(tile, args.plane(first), count * size);

  const int group = threadIdx.x / kLanes, lane = threadIdx.x % kLanes;
  const int end = group < count ? size : 0;
  const Candidate best =
      reduce_lanes<kLanes>(scan_wide<kLanes>(planes + group * end, 0, end, lane));
  if (lane == 0) found[group] = best.at;
  __syncthreads();

  // Neighbouring threads fit the planes, so that few warps run the fit and the stores coalesce.
  const int p = threadIdx.x;
  if (p < count) args.peaks[first + p] = fit(args, planes + p * size, found[p]);
}

int planes_per_tile(const Args& args, int lanes) {
  return std::min(kBlock / lanes, kTileSize / args.plane_size());
}

template <int kLanes>
void launch(const Args& args, Stream stream) {
  const int planes = planes_per_tile(args, kLanes);
  search_in_tile<kLanes>
      <<<ladder::blocks_for(args.count, planes), kBlock, 0, stream>>>(args, planes);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return shapes.given ? fit_given() : streamed_tiles(shapes);
}

const AddVariant variant({.name = "streamed_tiles",
                          .parent = "lane_groups",
                          .change = "planes stream through shared memory",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .sources = {"02_naive.cu", "10_lane_groups.cu", "parts/lane_groups.cuh",
                                      "parts/wide_loads.cuh"}},
                         prepare);

}  // namespace

Launcher streamed_tiles(const Args& shapes) {
  if (shapes.plane_size() > kTileSize) throw ladder::Unsupported("a plane is larger than its tile");
  return with_lanes(busy_lanes(shapes),
                    [](auto constant) { return Launcher(launch<constant.value>); });
}

ladder::StreamingWork streamed_tiles_work(const Args& shapes) {
  const int lanes = busy_lanes(shapes);
  return search_work(shapes, ladder::ceil_div(shapes.count, planes_per_tile(shapes, lanes)),
                     ladder::ceil_div(shapes.plane_size(), lanes * kElementsInFlight));
}

}  // namespace peak
