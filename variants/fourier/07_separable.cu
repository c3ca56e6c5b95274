// `shared_tile` takes a sine and a cosine for every term. But a term is a product of three factors,
// one for each axis: a block works out 3 x 16 factors an atom, and multiplies out 16^3 terms from
// them, sixteen to a thread. Watch: instructions executed.
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

constexpr int kSide = 16;
constexpr int kAtomsPerTile = 64;
static_assert(kSide * kSide == kBlock && kAtomsPerTile <= kChunk);

using Factors = Complex<float>[kAtomsPerTile][kAxes][kSide];

/// The x factor carries the atom's weight and its phase at the first k.
__device__ void make_factors(const Args& args, std::int64_t first, int count, const Index& corner,
                             Factors& factors) {
  const int offset = threadIdx.x % kSide;
  for (int i = threadIdx.x / kSide; i < count; i += kSide) {
    factors[i][0][offset] = args.term<float>(first + i, {corner[0] + offset, 0, 0});
    const Phases phases = args.phases(first + i);
    for (int axis = 1; axis < kAxes; ++axis) {
      factors[i][axis][offset] = phasor<float>((corner[axis] + offset) * phases.step[axis]);
    }
  }
}

__global__ void __launch_bounds__(kBlock) multiply_factors(Args args, Slice slice, Index cubes) {
  __shared__ Factors factors;
  Index corner = unflatten(blockIdx.x, cubes);
  for (int axis = 0; axis < kAxes; ++axis) corner[axis] *= kSide;
  const int x = threadIdx.x % kSide, y = threadIdx.x / kSide;

  Complex<double> totals[kSide] = {};
  for (std::int64_t first = slice.first; first < slice.end; first += kAtomsPerTile) {
    const int count = static_cast<int>(min(slice.end - first, std::int64_t{kAtomsPerTile}));
    make_factors(args, first, count, corner, factors);
    __syncthreads();
    Complex<float> sums[kSide] = {};
    for (int i = 0; i < count; ++i) {
      const Complex<float> xy = factors[i][0][x] * factors[i][1][y];
      for (int z = 0; z < kSide; ++z) sums[z].add_product(xy, factors[i][2][z]);
    }
    for (int z = 0; z < kSide; ++z) totals[z] += sums[z].as<double>();
    __syncthreads();
  }

#pragma unroll
  for (int z = 0; z < kSide; ++z) {
    const Index k{corner[0] + x, corner[1] + y, corner[2] + z};
    if (k[0] >= args.grid[0] || k[1] >= args.grid[1] || k[2] >= args.grid[2]) continue;
    slice.totals[flatten(k, args.grid)] += totals[z];
  }
}

Index cubes_of(const Args& shapes) {
  Index cubes;
  for (int axis = 0; axis < kAxes; ++axis) cubes[axis] = ladder::ceil_div(shapes.grid[axis], kSide);
  return cubes;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Index cubes = cubes_of(shapes);
  return direct_sum(shapes, setup, [cubes](const Args& args, const Slice& slice, Stream stream) {
    multiply_factors<<<blocks_for(volume(cubes), 1), kBlock, 0, stream>>>(args, slice, cubes);
  });
}

ladder::Flops flops(const ladder::Parameters& parameters) {
  return {.fp32 = 8 * count_terms(parameters)};
}

/// A block does a whole cube of terms, and a few blocks take as long as a card full of them.
double cost(const ladder::Parameters& parameters) {
  constexpr double kCubesAtOnce = 64;
  const Args args = Args::from(parameters);
  const double cubes = std::max<double>(kCubesAtOnce, volume(cubes_of(args)));
  return static_cast<double>(args.atoms) * cubes * kSide * kSide * kSide;
}

const AddVariant variant({.name = "separable",
                          .parent = "shared_tile",
                          .change = "terms are products of a factor per axis",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .flops = flops,
                          .cost = cost,
                          .sources = {"02_naive.cu"}},
                         prepare);

}  // namespace
}  // namespace fourier
