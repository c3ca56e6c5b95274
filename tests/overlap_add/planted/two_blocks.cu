// The forum's mistake: the in-kernel loop on two blocks, which no barrier keeps in step.
#include "variants/overlap_add/parts/kernel_loop.cuh"

namespace overlap_add {
namespace {

__global__ void race(Args args) { loop_over_passes(args); }

void launch(const Args& args, Stream stream) {
  clear_output(args, stream);
  race<<<2, kBlock, 0, stream>>>(args);
}

const AddVariant fault({.name = "bad_two_blocks"}, launch);

}  // namespace
}  // namespace overlap_add
