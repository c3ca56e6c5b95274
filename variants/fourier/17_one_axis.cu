// With some thousands of atoms on a large grid, `tensor_product` has too many terms, and a NUFFT
// spends its time transforming cells that are nearly all empty. Here only the longest axis takes
// the NUFFT: each of its fine planes is the direct sum of the few atoms whose windows reach it, and
// one FFT pass finishes. Watch: instructions executed, and DRAM bytes beside `chained`.
#include <cub/block/block_scan.cuh>

#include "variants/fourier/parts/countable.hpp"
#include "variants/fourier/parts/nufft/axis_fft.cuh"
#include "variants/fourier/parts/product/patch_sum.cuh"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

constexpr int kWarps = 4;
constexpr int kSortThreads = 1024;
constexpr int kPlanesPerThread = ladder::ceil_div(kMaxParts * kMaxRadix * kMaxRadix, kSortThreads);
/// The planes are scaled down by this, so that the FFT cannot overflow where the sums do not.
constexpr double kGain = 1.0 / 8;

struct Job {
  Args args;
  AxisPlan plan;
  /// The atoms' numbers, by the first plane of their window, and where each plane's begin.
  int* order;
  int* starts;
  Complex<float>* planes;

  __device__ int length() const { return plan.line.fine[0]; }

  __device__ double step(std::int64_t atom) const {
    return turns_of(args.kstep[plan.axis], args.position(atom, plan.axis));
  }

  __device__ Span span(std::int64_t atom) const {
    return plan.line.span({.step = {step(atom)}}, 0);
  }
};

/// The atoms are few, so one block does a counting sort in shared memory.
__global__ void __launch_bounds__(kSortThreads) sort_by_plane(const __grid_constant__ Job job) {
  using Scan = cub::BlockScan<int, kSortThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  __shared__ int counts[kSortThreads][kPlanesPerThread];
  int (&own)[kPlanesPerThread] = counts[threadIdx.x];
  const auto for_each_atom = [&](const auto& visit) {
    __syncthreads();
#pragma unroll 4
    for (int atom = threadIdx.x; atom < job.args.atoms; atom += kSortThreads) {
      const int plane = wrap(job.span(atom).first, job.length());
      visit(atom, atomicAdd(&counts[plane / kPlanesPerThread][plane % kPlanesPerThread], 1));
    }
    __syncthreads();
  };
  for (int& count : own) count = 0;
  for_each_atom([](int, int) {});
  Scan(scratch).ExclusiveSum(own, own);
  for (int i = 0; i < kPlanesPerThread; ++i)
    job.starts[kPlanesPerThread * threadIdx.x + i] = own[i];
  for_each_atom([&](int atom, int place) { job.order[place] = atom; });
}

template <int kBlocks>
__global__ void __launch_bounds__(kWarps* kWarpSize) sum_planes(const __grid_constant__ Job job) {
  using Sum = PatchSum<kMostRepeats, kBlocks>;
  __shared__ typename Sum::Scratch scratch[kWarps];
  const AxisPlan& plan = job.plan;
  const unsigned warp = blockIdx.x * kWarps + warp_index(), tiles = plan.tiling.tiles;
  const int plane = warp / tiles, atoms = job.args.atoms;
  if (plane >= job.length()) return;
  // The atoms that reach the plane lie together, but may run on past the end of the order.
  const int earliest = plane - plan.line.width() + 1;
  const int begin = job.starts[wrap(earliest, job.length())];
  const int end = job.starts[plane + 1] + (earliest < 0 ? atoms : 0);

  Sum sum(plan.tiling, warp % tiles);
  sum.add(end - begin, scratch[warp_index()], [&](int i) {
    const int atom = job.order[begin + i < atoms ? begin + i : begin + i - atoms];
    const Span span = job.span(atom);
    const double window =
        plan.line.windows[0](wrap(plane - span.first, job.length()) - span.offset);
    Phases phases = job.args.phases(atom);
    phases.first += plan.line.centre()[0] * job.step(atom);
    return WeightedAtom{phases, kGain * window * job.args.weight(atom)};
  });
  sum.store(job.planes + plane * volume(plan.plane), plan.plane);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const std::optional<AxisPlan> plan = axis_plan(shapes, setup.card);
  if (!plan)
    throw ladder::Unsupported("it is for fewer atoms, a shorter axis or a looser tolerance");
  return one_axis(shapes, setup, *plan);
}

double cost(const ladder::Parameters& parameters) {
  // A sum takes about as long to store and transform as this many terms. So many make up a window.
  constexpr double kTermsPerSum = 100, kPlanesPerAtom = 9;
  const Args shapes = Args::from(parameters);
  return kTermsPerSum * volume(shapes.grid) +
         kPlanesPerAtom * count_terms(parameters) / std::ranges::max(shapes.grid.values);
}

const AddVariant variant({.name = "one_axis",
                          .parent = "tensor_product",
                          .change = "a NUFFT along the longest axis only",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .cost = cost,
                          .sources = {"11_pruned_fft.cu", "parts/countable.hpp", "parts/device.cuh",
                                      "parts/double_mma.cuh", "parts/nufft/line_fft.hpp",
                                      "parts/nufft/plan.cpp", "parts/nufft/tensor_plan.cpp",
                                      "parts/nufft/window.hpp", "parts/product/axis_plan.cpp",
                                      "parts/product/patch_sum.cuh", "parts/product/tiling.cpp",
                                      "parts/product/tiling.hpp"}},
                         prepare);

}  // namespace

Launcher one_axis(const Args& shapes, const ladder::Setup& setup, const AxisPlan& plan) {
  const int length = plan.line.fine[0];
  const std::int64_t cells = length * volume(plan.plane);
  require_room(shapes, setup.card, static_cast<double>(cells) * sizeof(Complex<float>));
  require_countable(cells, "fine cells");
  require_countable(2 * shapes.atoms, "atoms twice over");
  if (!AxisFft::serves(length, setup.card)) {
    throw ladder::Unsupported("its FFT needs more shared memory");
  }
  const unsigned blocks = blocks_for(length * plan.tiling.tiles, kWarps);
  const auto kernel =
      plan.tiling.blocks == kMostRepeats ? sum_planes<kMostRepeats> : sum_planes<kMostRepeats / 2>;

  return [=, order = DeviceBuffer<int>(shapes.atoms),
          starts = DeviceBuffer<int>(kSortThreads * kPlanesPerThread),
          planes = DeviceBuffer<Complex<float>>(cells),
          fft = AxisFft(plan.line, 0, kGain, setup.card)](const Args& args, Stream stream) {
    const Job job{args, plan, order.data(), starts.data(), planes.data()};
    sort_by_plane<<<1, kSortThreads, 0, stream>>>(job);
    kernel<<<blocks, kWarps * kWarpSize, 0, stream>>>(job);
    fft.enqueue_alone(planes.data(), args.sums, args.grid, plan.axis, stream);
  };
}

}  // namespace fourier
