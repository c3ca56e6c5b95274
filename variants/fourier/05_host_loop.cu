// The question's second design: the threads share out the atoms and reduce, and the host launches
// once for each k. One block at a time leaves the card idle. Watch: the launch count.
#include "variants/fourier/parts/block_sum.cuh"
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

__global__ void reduce_one_k(Args args, Slice slice, std::int64_t flat) {
  const Index k = unflatten(flat, args.grid);
  Complex<double> total{};
  for (std::int64_t atom = slice.first + threadIdx.x; atom < slice.end; atom += kBlock) {
    total += args.term<float>(atom, k).as<double>();
  }
  add_over_block(total, &slice.totals[flat]);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_sum(shapes, setup, [](const Args& args, const Slice& slice, Stream stream) {
    for (std::int64_t flat = 0; flat < volume(args.grid); ++flat) {
      reduce_one_k<<<1, kBlock, 0, stream>>>(args, slice, flat);
    }
  });
}

const AddVariant variant({.name = "host_loop",
                          .parent = "registers",
                          .change = "a block reduces over atoms, launched for each k",
                          .techniques = {"reduction", "host_loop"},
                          .cost = count_terms,
                          .sources = {"02_naive.cu", "parts/block_sum.cuh"}},
                         prepare);

}  // namespace
}  // namespace fourier
