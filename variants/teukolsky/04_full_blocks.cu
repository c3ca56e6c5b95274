// A block of one thread leaves 31 lanes of its warp idle, and stores 16 bytes at a time. Here
// blocks are full, so warps are too, and their accesses coalesce. Watch: active threads per warp
// (smsp__thread_inst_executed_per_inst_executed).
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void thread_per_radius(RowCall row, const double* grid, Value* out) {
  const std::int64_t i = thread_index();
  if (i >= row.count) return;
  const double r = grid[row.first + i];
  out[i] = source_at(row.constants, make_step(row.constants, row.particle), r, row.th);
}

void launch_row(const RowCall& row, const double* grid, Value* out, Stream stream) {
  thread_per_radius<<<ladder::blocks_for(row.count, kBlock), kBlock, 0, stream>>>(row, grid, out);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return with_kept_buffers(shapes, launch_row);
}

const AddVariant variant({.name = "full_blocks",
                          .parent = "kept_buffers",
                          .change = "full blocks, with coalesced loads and stores",
                          .techniques = {"coalesced"},
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"03_kept_buffers.cu", "parts/row_call.hpp"}},
                         prepare);

}  // namespace
}  // namespace teukolsky
