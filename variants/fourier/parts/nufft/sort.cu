#include <cub/block/block_reduce.cuh>

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {
namespace {

constexpr int kWeightsPerThread = 16;

__global__ void __launch_bounds__(kBlock) survey_weights(Args args, Tally* tally) {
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

AtomSort::AtomSort(const Args& shapes, const Plan& plan, const ladder::Card& card, int crowd,
                   int piece_size, bool staged)
    : atoms_(shapes.atoms),
      runs_(volume(bins_of(plan.fine))),
      pieces_(std::min(runs_.size(), shapes.atoms / (crowd + 1)) + shapes.atoms / piece_size),
      // Without weights there is nothing to survey, and these stay.
      tally_(std::vector<Tally>{{.heaviest = 1, .squares = static_cast<double>(shapes.atoms)}}),
      sorted_{plan,          bins_of(plan.fine), crowd,          piece_size,
              atoms_.data(), runs_.data(),       pieces_.data(), tally_.data()},
      sort_(staged ? staged_sort(shapes, sorted_, card) : direct_sort(shapes, sorted_)) {}

double AtomSort::bytes(const Args& shapes) {
  return static_cast<double>(shapes.atoms) * (2 * sizeof(SortedAtom) + sizeof(std::uint16_t));
}

void AtomSort::enqueue(const Args& args, Chain chain) const {
  if (args.weighted) {
    clear(tally_, chain.stream);
    const unsigned blocks = blocks_for(args.atoms, kBlock * kWeightsPerThread);
    survey_weights<<<blocks, kBlock, 0, chain.stream>>>(args, tally_.data());
  }
  sort_(args, chain);
}

}  // namespace fourier
