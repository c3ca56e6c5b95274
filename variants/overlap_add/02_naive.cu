// The design as asked: a thread per tap adds into global memory, and the host runs the loops over
// a, b, c and d. The stream's order keeps overlapping passes apart.
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/host_loop.cuh"
#include "variants/overlap_add/parts/scatter.hpp"

namespace overlap_add {
namespace {

__global__ void add_one_pass(Args args, Pass pass) { add_taps(args, pass, thread_index(), args.E); }

const AddVariant variant({.name = "naive",
                          .change = "a thread per tap; the host launches every pass",
                          .techniques = {"naive", "host_loop"},
                          .cost = host_loop_cost},
                         launch_every_pass);

}  // namespace

void launch_every_pass(const Args& args, Stream stream) {
  const unsigned blocks = blocks_for(args.E, kBlock);
  clear_output(args, stream);
  for_each_pass(args, [&](Pass pass) { add_one_pass<<<blocks, kBlock, 0, stream>>>(args, pass); });
}

double host_loop_cost(const ladder::Parameters& parameters) {
  return count_passes(Sizes::of(parameters));
}

}  // namespace overlap_add
