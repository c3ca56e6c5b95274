// In `full_blocks` every thread computes the same six coefficients, which are most of its
// arithmetic. One thread computes them for the block, into shared memory. Watch: FP64 instructions
// (smsp__inst_executed_pipe_fp64).
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void share_the_step(RowCall row, const double* grid, Value* out) {
  __shared__ Step<double> step;
  if (threadIdx.x == 0) step = make_step(row.constants, row.particle);
  __syncthreads();
  const std::int64_t i = thread_index();
  if (i < row.count) out[i] = source_at(row.constants, step, grid[row.first + i], row.th);
}

void launch_row(const RowCall& row, const double* grid, Value* out, Stream stream) {
  share_the_step<<<ladder::blocks_for(row.count, kBlock), kBlock, 0, stream>>>(row, grid, out);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return with_kept_buffers(shapes, launch_row);
}

const AddVariant variant({.name = "shared_step",
                          .parent = "full_blocks",
                          .change = "coefficients once a block, in shared memory",
                          .techniques = {"on_chip"},
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"03_kept_buffers.cu", "parts/row_call.hpp"}},
                         prepare);

}  // namespace
}  // namespace teukolsky
