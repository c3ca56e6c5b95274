#include <cub/block/block_reduce.cuh>

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {
namespace {

constexpr int kWeightsPerThread = 16;

__global__ void __launch_bounds__(kBlock) reduce_weights(Args args, Tally* tally) {
  using Reduce = cub::BlockReduce<double, kBlock>;
  __shared__ Reduce::TempStorage scratch;
  double heaviest = 0, squares = 0;
  for (std::int64_t atom = thread_index(); atom < args.atoms; atom += gridDim.x * kBlock) {
    const double weight = args.weights[atom];
    heaviest = fmax(heaviest, fabs(weight));
    squares += weight * weight;
  }
  squares = Reduce(scratch).Sum(squares);
  __syncthreads();
  heaviest = Reduce(scratch).Reduce(heaviest, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x != 0) return;
  atomicAdd(&tally->squares, squares);
  // Floats that are not negative order as their bits do.
  atomicMax(reinterpret_cast<int*>(&tally->heaviest), __float_as_int(__double2float_ru(heaviest)));
}

}  // namespace

std::int64_t most_pieces(const Args& shapes, const Plan& plan, int crowd, int piece_size) {
  return std::min(volume(bins_of(plan.fine)), shapes.atoms / (crowd + 1)) +
         shapes.atoms / piece_size;
}

SortBuffers::SortBuffers(const Args& shapes, const Plan& plan, int crowd, int piece_size)
    : atoms_(shapes.atoms),
      runs_(volume(bins_of(plan.fine))),
      pieces_(most_pieces(shapes, plan, crowd, piece_size)),
      // Without weights there is nothing to measure, and these stay.
      tally_(std::vector<Tally>{{.heaviest = 1, .squares = static_cast<double>(shapes.atoms)}}),
      sorted_{plan,          bins_of(plan.fine), crowd,          piece_size,
              atoms_.data(), runs_.data(),       pieces_.data(), tally_.data()} {}

double SortBuffers::bytes(const Args& shapes) {
  return static_cast<double>(shapes.atoms) * (2 * sizeof(SortedAtom) + sizeof(std::uint16_t));
}

void SortBuffers::measure_weights(const Args& args, Stream stream) const {
  if (!args.weighted) return;
  clear(tally_, stream);
  const unsigned blocks = blocks_for(args.atoms, kBlock * kWeightsPerThread);
  reduce_weights<<<blocks, kBlock, 0, stream>>>(args, tally_.data());
}

}  // namespace fourier
