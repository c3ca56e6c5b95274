// The question's second design: the threads share out the atoms and reduce, and the host launches
// once for each k. One block at a time leaves the card idle. Watch: the launch count.
#include "variants/fourier/parts/block_sum.cuh"

namespace fourier {
namespace {

__global__ void reduce_one_k(Args args, Slice slice, std::int64_t flat) {
  add_as_block(args, slice, flat);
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
                          .cost = count_terms},
                         prepare);

}  // namespace
}  // namespace fourier
