// The forum's mistake: the in-kernel loop on two blocks, which no barrier keeps in step.
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/scatter.cuh"

namespace overlap_add {
namespace {

void launch(const Args& args, Stream stream) {
  clear_output(args, stream);
  add_all_passes<<<2, kBlock, 0, stream>>>(args);
}

const AddVariant fault({.name = "bad_two_blocks"}, launch);

}  // namespace
}  // namespace overlap_add
