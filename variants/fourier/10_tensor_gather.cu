// Where atoms are few, `tensor_scatter` still adds a whole tile for each handful. Here a warp owns
// its cells and collects the atoms that reach them. Watch: instructions and DRAM bytes.
//
// A warp slides its tile along a *stretch* of the fine grid, a few bins long and 8 x 8 cells
// across, and reads the atoms of four columns of bins. So cells are written once, with plain
// stores, except at the boundaries between stretches. But each atom is multiplied out about three
// times, so bins with more than `crowd` atoms are still scattered.
#include <algorithm>
#include <cmath>

#include "variants/fourier/parts/nufft/spread.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

struct Gathering : Spreading {
  /// The bins along x that one warp gathers.
  int stretch;
};

/// The column's own bins, and those before it in y, in z and in both.
constexpr int kNeighbours = 4;

/// The runs of the four bins at one x, as one sequence.
class Neighbourhood {
 public:
  /// Lane i holds the run of neighbour i.
  __device__ Neighbourhood(const Sorted& sorted, Run run) : atoms_(sorted.atoms) {
    if (run.count > sorted.crowd) run.count = 0;
    int end = 0;
#pragma unroll
    for (int i = 0; i < kNeighbours; ++i) {
      shifts_[i] = __shfl_sync(kFullWarp, run.first, i) - end;
      end += __shfl_sync(kFullWarp, run.count, i);
      ends_[i] = end;
    }
  }

  __device__ int count() const { return ends_[kNeighbours - 1]; }

  __device__ TileAtom operator()(int index) const {
    const bool before_in_z = index >= ends_[1];
    const bool before_in_y = index >= (before_in_z ? ends_[2] : ends_[0]);
    const int shift = before_in_z ? (before_in_y ? shifts_[3] : shifts_[2])
                                  : (before_in_y ? shifts_[1] : shifts_[0]);
    return {atoms_[shift + index], before_in_y ? kBinSide : 0, before_in_z ? kBinSide : 0};
  }

 private:
  const SortedAtom* atoms_;
  int shifts_[kNeighbours];
  int ends_[kNeighbours];
};

__host__ __device__ Index count_stretches(const Gathering& job) {
  const Index& bins = job.sorted.bins;
  return {(bins[0] + job.stretch - 1) / job.stretch, bins[1], bins[2]};
}

/// The stretch of this warp.
class Stretch {
 public:
  __device__ Stretch(const Gathering& job, int warp) : job_(job) {
    const Index stretches = count_stretches(job);
    const unsigned index = blockIdx.x * kSpreadWarps + warp, column = index / stretches[0];
    begin = index % stretches[0] * job.stretch;
    end = min(begin + job.stretch, job.sorted.bins[0]);
    y = column % stretches[1];
    z = column / stretches[1];
  }

  __device__ bool exists() const { return z < job_.sorted.bins[2]; }

  /// Calls visit(this lane's two cells, their sums) for each plane of the bin at `x`.
  template <class Tile, class Visit>
  __device__ void for_each_plane(int x, const Tile& tile, const Visit& visit) const {
    float4* cells = first_plane(x);
    tile.template for_each_cell_pair<0>([&](int, float4 sums) {
      visit(cells, sums);
      cells += job_.grid.plane_size() / 2;
    });
  }

  __device__ float4* first_plane(int x) const {
    return job_.cell_pair(kBinSide * x + lane_x(), kBinSide * y + lane_y(), kBinSide * z);
  }

  /// In bins.
  int begin, end, y, z;

 private:
  const Gathering& job_;
};

/// The first bin of a stretch is also reached from the stretch before, so both add to it.
__global__ void zero_first_bins(const __grid_constant__ Gathering job) {
  const Stretch stretch(job, warp_index());
  if (!stretch.exists()) return;
  float4* const cells = stretch.first_plane(stretch.begin);
  for (int z = 0; z < kBinSide; ++z) cells[z * job.grid.plane_size() / 2] = {};
}

template <class Terms>
__global__ void __launch_bounds__(kSpreadBlock, Terms::kBlocksPerMultiprocessor)
    gather_stretches(const __grid_constant__ Gathering job) {
  __shared__ typename TileSum<Terms>::Scratch scratch[kSpreadWarps];
  await_previous_kernel();
  const int warp = warp_index(), neighbour = threadIdx.x % kNeighbours;
  const Stretch stretch(job, warp);
  if (!stretch.exists()) return;
  const Index& bins = job.sorted.bins;
  const auto before = [](int bin, int step, int size) { return (bin < step ? size : bin) - step; };
  const Index source{0, before(stretch.y, neighbour % 2, bins[1]),
                     before(stretch.z, neighbour / 2, bins[2])};
  const Run* const runs = job.sorted.runs + flatten(source, bins);

  TileSum<Terms> tile(scratch[warp], job.windows);
  const auto add_to_boundary = [&](int x) {
    stretch.for_each_plane(x, tile, [](float4* cells, float4 sums) { atomic_add(cells, sums); });
  };
  bool any_atoms = false;
  Run next = runs[stretch.begin];
  for (int x = stretch.begin; x < stretch.end; ++x) {
    const Neighbourhood neighbourhood(job.sorted, next);
    if (x + 1 < stretch.end) next = runs[x + 1];
    any_atoms = neighbourhood.count() > 0;
    tile.add(neighbourhood.count(), neighbourhood);
    if (x > stretch.begin) {
      stretch.for_each_plane(x, tile, [](float4* cells, float4 sums) { *cells = sums; });
    } else if (any_atoms) {
      add_to_boundary(x);
    }
    tile.advance();
  }
  if (any_atoms) add_to_boundary(stretch.end < bins[0] ? stretch.end : 0);
}

unsigned count_blocks(const Gathering& job) {
  return blocks_for(volume(count_stretches(job)), kSpreadWarps);
}

/// Long stretches have fewer boundaries; short ones share the work out more evenly, which matters
/// more the fuller the bins are.
int choose_stretch(const Index& bins, double atoms_per_bin, std::int64_t resident_warps) {
  constexpr std::int64_t kLongest = 6;
  const std::int64_t stretches = resident_warps * (atoms_per_bin > 48 ? 4 : 1);
  return std::clamp<std::int64_t>((volume(bins) + stretches / 2) / stretches, 1, kLongest);
}

/// Full bins are quicker scattered, and the sooner where there are too few for gathering to keep
/// the card busy. Doing some of each costs the time of both, so the limit keeps well clear of the
/// usual bin. A bin far above that is scattered, as it would hold up the one warp that gathers it.
int choose_crowd(double atoms_per_bin, double bins_per_block, int width) {
  // What scattering a bin costs in itself is a tile for each sub-bin.
  const int tiles = count_sub_bins(width);
  if (atoms_per_bin > 5.625 * tiles * std::clamp(bins_per_block, 1.0, 3.0)) return 2 * tiles;
  return static_cast<int>(std::max(9.0 * tiles, atoms_per_bin + 5 * std::sqrt(atoms_per_bin)));
}

/// A `crowd` or a `stretch` of 0 is picked by shape.
Spread gather_with(const Args& shapes, const Plan& plan, const ladder::Card& card, int crowd,
                   int stretch) {
  const Index bins = bins_of(plan.fine);
  const double atoms_per_bin =
      static_cast<double>(shapes.atoms) / static_cast<double>(volume(bins));
  const std::int64_t resident = resident_spread_blocks(plan, card);
  if (crowd == 0) crowd = choose_crowd(atoms_per_bin, 1.0 * volume(bins) / resident, plan.width());
  if (stretch == 0) stretch = choose_stretch(bins, atoms_per_bin, resident * kSpreadWarps);

  Spread spread = scatter_crowded(shapes, plan, card, crowd);
  spread.during_sort = [stretch](const Spreading& spreading, Stream stream) {
    const Gathering job{spreading, stretch};
    zero_first_bins<<<count_blocks(job), kSpreadBlock, 0, stream>>>(job);
  };
  const auto kernel = with_terms(plan, []<class Terms>(Terms) { return gather_stretches<Terms>; });
  spread.enqueue = [=, scatter = spread.enqueue](const Spreading& spreading, Chain chain) {
    const Gathering job{spreading, stretch};
    chain.launch(kernel, count_blocks(job), kSpreadBlock, 0, job);
    scatter(spreading, chain);
  };
  return spread;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const auto crowd = static_cast<int>(setup.knobs.integer("crowd"));
  const auto stretch = static_cast<int>(setup.knobs.integer("stretch"));
  const auto spread = [=](const Args& sizes, const Plan& plan, const ladder::Card& card) {
    return gather_with(sizes, plan, card, crowd, stretch);
  };
  return nufft_tensor(shapes, setup, {.sort = direct_sort, .spread = spread, .fft = library_fft});
}

const AddVariant variant(
    {.name = "tensor_gather",
     .parent = "tensor_scatter",
     .change = "cells gather their atoms, without atomics",
     .techniques = {"on_chip"},
     .knobs = {{.name = "crowd",
                .value = 0,
                .help = "atoms in a bin above which it is scattered; 0 picks by shape",
                .minimum = 0,
                .maximum = 1024},
               {.name = "stretch",
                .value = 0,
                .help = "bins for each warp; 0 picks by shape",
                .minimum = 0,
                .maximum = 1024}},
     .cost = exact_cost,
     .sources = with_pipeline({"09_tensor_scatter.cu"})},
    prepare);

}  // namespace

Spread gather(const Args& shapes, const Plan& plan, const ladder::Card& card) {
  return gather_with(shapes, plan, card, 0, 0);
}

}  // namespace fourier
