// A warp slides its tile along a stretch of the fine grid, 8 x 8 cells across, and collects the
// atoms that reach it from four columns of bins. So cells are written once, with plain stores; only
// the seams between stretches need atomics.
#include "variants/fourier/parts/nufft/spread.cuh"

namespace fourier {
namespace {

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

  __device__ Visitor operator()(int index) const {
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

__host__ __device__ Index count_stretches(const Spreading& job) {
  const Index& bins = job.sorted.bins;
  return {(bins[0] + job.stretch - 1) / job.stretch, bins[1], bins[2]};
}

/// The stretch of this warp.
class Stretch {
 public:
  __device__ Stretch(const Spreading& job, int warp) : job_(job) {
    const Index stretches = count_stretches(job);
    const unsigned index = blockIdx.x * kSpreadWarps + warp, column = index / stretches[0];
    begin = index % stretches[0] * job.stretch;
    end = min(begin + job.stretch, job.sorted.bins[0]);
    y = column % stretches[1];
    z = column / stretches[1];
  }

  __device__ bool exists() const { return z < job_.sorted.bins[2]; }

  /// Calls visit(this lane's two cells, their sums) for each plane of the bin at `x`.
  template <class Visit>
  __device__ void for_each_plane(int x, const TileSum& tile, const Visit& visit) const {
    float4* cells = first_plane(x);
    tile.for_each_cell_pair<0>([&](int, float4 sums) {
      visit(cells, sums);
      cells += job_.grid.plane_size() / 2;
    });
  }

  __device__ float4* first_plane(int x) const {
    return job_.cell_pair(kBinSide * x + TileSum::lane_x(), kBinSide * y + TileSum::lane_y(),
                          kBinSide * z);
  }

  /// In bins.
  int begin, end, y, z;

 private:
  const Spreading& job_;
};

__global__ void zero_first_bins(const __grid_constant__ Spreading job) {
  const Stretch stretch(job, warp_index());
  if (!stretch.exists()) return;
  float4* const cells = stretch.first_plane(stretch.begin);
  for (int z = 0; z < kBinSide; ++z) cells[z * job.grid.plane_size() / 2] = {};
}

__global__ void __launch_bounds__(kSpreadBlock, kSpreadBlocksPerMultiprocessor)
    gather_stretches(const __grid_constant__ Spreading job) {
  __shared__ TileSum::Scratch scratch[kSpreadWarps];
  await_previous_kernel();
  const int warp = warp_index(), neighbour = threadIdx.x % kNeighbours;
  const Stretch stretch(job, warp);
  if (!stretch.exists()) return;
  const Index& bins = job.sorted.bins;
  const auto before = [](int bin, int step, int size) { return (bin < step ? size : bin) - step; };
  const Index source{0, before(stretch.y, neighbour % 2, bins[1]),
                     before(stretch.z, neighbour / 2, bins[2])};
  const Run* const runs = job.sorted.runs + flatten(source, bins);

  TileSum tile(scratch[warp], job.windows);
  const auto add_to_seam = [&](int x) {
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
      add_to_seam(x);
    }
    tile.advance();
  }
  if (any_atoms) add_to_seam(stretch.end < bins[0] ? stretch.end : 0);
}

unsigned count_blocks(const Spreading& job) {
  return blocks_for(volume(count_stretches(job)), kSpreadWarps);
}

}  // namespace

void clear_seams(const Spreading& spreading, Stream stream) {
  zero_first_bins<<<count_blocks(spreading), kSpreadBlock, 0, stream>>>(spreading);
}

void gather_tiles(const Spreading& spreading, Chain chain) {
  chain.launch(gather_stretches, count_blocks(spreading), kSpreadBlock, 0, spreading);
}

}  // namespace fourier
