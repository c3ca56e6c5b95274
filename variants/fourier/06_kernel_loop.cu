// `host_loop` pays for a launch at each k and uses one multiprocessor. Here the loop over k moves
// into the kernel, shared among enough blocks to fill the card. Watch: launches and occupancy.
#include "variants/fourier/parts/block_sum.cuh"
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

constexpr int kBlocksPerMultiprocessor = 32;

__global__ void reduce_every_k(Args args, Slice slice) {
  for (std::int64_t flat = blockIdx.x; flat < volume(args.grid); flat += gridDim.x) {
    const Index k = unflatten(flat, args.grid);
    Complex<double> total{};
    for (std::int64_t atom = slice.first + threadIdx.x; atom < slice.end; atom += kBlock) {
      total += args.term<float>(atom, k).as<double>();
    }
    add_over_block(total, &slice.totals[flat]);
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const int blocks = kBlocksPerMultiprocessor * setup.card.multiprocessors;
  return direct_sum(shapes, setup, [blocks](const Args& args, const Slice& slice, Stream stream) {
    reduce_every_k<<<blocks, kBlock, 0, stream>>>(args, slice);
  });
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "host_loop",
                          .change = "the loop over k moves into the kernel",
                          .techniques = {"reduction", "kernel_loop"},
                          .cost = count_terms,
                          .sources = {"02_naive.cu", "parts/block_sum.cuh"}},
                         prepare);

}  // namespace
}  // namespace fourier
