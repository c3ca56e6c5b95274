// A block of one thread leaves 31 lanes of its warp idle, and stores 16 bytes at a time. The same
// kernel in full blocks fills its warps and coalesces. Watch: active threads per warp
// (smsp__thread_inst_executed_per_inst_executed).
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return whole_expression_in_blocks(shapes, kBlock);
}

const AddVariant variant({.name = "full_blocks",
                          .parent = "kept_buffers",
                          .change = "full blocks, with coalesced loads and stores",
                          .techniques = {"coalesced"},
                          .place = ladder::Place::gpu_from_host},
                         prepare);

}  // namespace
}  // namespace teukolsky
