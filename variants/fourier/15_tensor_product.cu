// With few atoms or few k, the direct sum has less to do than a NUFFT. But `separable` pads the
// grid to cubes of 16^3, leaves the card idle on a small one, and takes three launches. Here one
// launch fits patches to the grid, shares out the atoms too, and multiplies on tensor cores, in
// double, which serves any tolerance. See parts/product/patch_sum.cuh. Watch: instructions
// executed.
#include <array>

#include "variants/fourier/parts/product/patch_sum.cuh"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

constexpr int kWarps = 4;
/// A card that drives a display kills a launch that takes seconds.
constexpr std::int64_t kTermsPerLaunch = std::int64_t{1} << 37;

/// Warps that split the atoms of one tile (split-K) add their sums here. Both are zero between
/// launches.
struct PartialSums {
  double* totals;
  unsigned* arrivals;
};

/// Adds this warp's sums to its tile's totals. The last warp to do so takes them, and returns true.
template <class Sum>
__device__ bool collect(Sum& sum, const PartialSums& partial, std::int64_t tile, unsigned shares) {
  const int lane = threadIdx.x % kWarpSize;
  double* const totals = partial.totals + tile * Sum::kValues * kWarpSize + lane;
#pragma unroll
  for (int i = 0; i < Sum::kValues; ++i) atomicAdd(totals + i * kWarpSize, sum.value(i));
  __threadfence();
  __syncwarp();
  const bool last = lane == 0 && atomicInc(partial.arrivals + tile, shares - 1) == shares - 1;
  if (!__any_sync(kFullWarp, last)) return false;
  __threadfence();
#pragma unroll
  for (int i = 0; i < Sum::kValues; ++i) sum.value(i) = __ldcg(totals + i * kWarpSize);
#pragma unroll
  for (int i = 0; i < Sum::kValues; ++i) totals[i * kWarpSize] = 0;
  return true;
}

template <int kStrips, int kBlocks>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    multiply_patches(Args args, const __grid_constant__ Tiling tiling, PartialSums partial,
                     std::int64_t first_block) {
  using Sum = PatchSum<kStrips, kBlocks>;
  __shared__ typename Sum::Scratch scratch[kWarps];
  const std::int64_t warp = (first_block + blockIdx.x) * kWarps + warp_index();
  const std::int64_t share = warp / tiling.tiles, tile = warp % tiling.tiles;
  if (share >= tiling.shares) return;
  const std::int64_t begin = share * tiling.atoms_per_share;
  const auto count = static_cast<int>(min(tiling.atoms_per_share, args.atoms - begin));

  Sum sum(tiling, tile);
  sum.add(count, scratch[warp_index()],
          [&](int i) { return WeightedAtom{args.phases(begin + i), args.weight(begin + i)}; });
  if (tiling.shares > 1 && !collect(sum, partial, tile, tiling.shares)) return;
  sum.store(args.sums, args.grid);
}

template <int kStrips>
constexpr std::array kKernelsByBlocks = {multiply_patches<kStrips, 1>, multiply_patches<kStrips, 2>,
                                         multiply_patches<kStrips, 3>,
                                         multiply_patches<kStrips, 4>};
constexpr std::array kKernels = {kKernelsByBlocks<1>, kKernelsByBlocks<2>, kKernelsByBlocks<3>,
                                 kKernelsByBlocks<4>};
static_assert(kKernels.size() == kMostRepeats);

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return tensor_product(shapes, setup, choose_tiling(shapes, setup.card));
}

const AddVariant variant({.name = "tensor_product",
                          .parent = "separable",
                          .change = "one launch of real products on tensor cores, in double",
                          .techniques = {"on_chip", "reduction"},
                          .contender = true,
                          .cost = count_terms,
                          .sources = {"parts/device.cuh", "parts/double_mma.cuh",
                                      "parts/product/patch_sum.cuh", "parts/product/tiling.cpp",
                                      "parts/product/tiling.hpp"}},
                         prepare);

}  // namespace

Launcher tensor_product(const Args& shapes, const ladder::Setup& setup, const Tiling& tiling) {
  const std::int64_t sums_per_tile = kPatchesPerTile * volume(tiling.patch);
  const std::int64_t shared_tiles = tiling.shares > 1 ? tiling.tiles : 0;
  const std::int64_t total_count = 2 * sums_per_tile * shared_tiles;
  require_room(shapes, setup.card, static_cast<double>(total_count) * sizeof(double));
  const std::int64_t blocks = ladder::ceil_div(tiling.tiles * tiling.shares, kWarps);
  const std::int64_t blocks_per_launch =
      kTermsPerLaunch / (kWarps * sums_per_tile * tiling.atoms_per_share);

  const auto kernel = kKernels[tiling.strips - 1][tiling.blocks - 1];
  return [=, totals = DeviceBuffer(std::vector<double>(total_count)),
          arrivals = DeviceBuffer(std::vector<unsigned>(shared_tiles))](const Args& args,
                                                                        Stream stream) {
    for (std::int64_t first = 0; first < blocks; first += blocks_per_launch) {
      kernel<<<std::min(blocks_per_launch, blocks - first), kWarps * kWarpSize, 0, stream>>>(
          args, tiling, {totals.data(), arrivals.data()}, first);
    }
  };
}

}  // namespace fourier
