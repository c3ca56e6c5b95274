// `naive` spends its time in cudaMalloc, cudaFree and pageable copies. Keep the buffers and the
// grid on the device, and bring both parts back in one pinned copy. Watch: the CUDA API row of
// Nsight Systems.
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void thread_per_radius(RowCall row, const double* grid, Value* out) {
  const std::int64_t i = thread_index();
  if (i < row.count) out[i] = whole_expression(row, grid[row.first + i]);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return whole_expression_in_blocks(shapes, 1);
}

const AddVariant variant({.name = "kept_buffers",
                          .parent = "naive",
                          .change = "buffers are kept, and one pinned copy returns the row",
                          .place = ladder::Place::gpu_from_host},
                         prepare);

}  // namespace

Launcher whole_expression_in_blocks(const Args& shapes, int block) {
  return with_kept_buffers(shapes, [block](const RowCall& row, const double* grid, Value* out,
                                           Stream stream) {
    thread_per_radius<<<ladder::blocks_for(row.count, block), block, 0, stream>>>(row, grid, out);
  });
}

}  // namespace teukolsky
