// `naive` spends its time in cudaMalloc, cudaFree and pageable copies. Keep the buffers and the
// grid on the device, and bring both parts back in one pinned copy. Watch: the CUDA API row of
// Nsight Systems.
#include <algorithm>

#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void block_per_radius(RowCall row, const double* grid, Value* out) {
  const std::int64_t i = blockIdx.x;
  const double r = grid[row.first + i];
  out[i] = source_at(row.constants, make_step(row.constants, row.particle), r, row.th);
}

void launch_row(const RowCall& row, const double* grid, Value* out, Stream stream) {
  block_per_radius<<<ladder::blocks_for(row.count, 1), 1, 0, stream>>>(row, grid, out);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return with_kept_buffers(shapes, launch_row);
}

const AddVariant variant({.name = "kept_buffers",
                          .parent = "naive",
                          .change = "buffers are kept, and one pinned copy returns the row",
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"parts/row_call.hpp"}},
                         prepare);

}  // namespace

Launcher with_kept_buffers(const Args& shapes, LaunchRow launch_row) {
  Launcher launcher =
      [launch_row = std::move(launch_row), grid = ladder::DeviceBuffer<double>(shapes.r),
       out = ladder::DeviceBuffer<Value>(shapes.nr),
       pinned = ladder::PinnedBuffer<Value>(shapes.nr)](const Args& args, Stream stream) {
        for_each_row(args, [&](const RowCall& row, Value* destination) {
          launch_row(row, grid.data(), out.data(), stream);
          ladder::check(cudaMemcpyAsync(pinned.data(), out.data(), out.bytes(),
                                        cudaMemcpyDeviceToHost, stream));
          ladder::check(cudaStreamSynchronize(stream));
          std::copy_n(pinned.data(), row.count, destination);
        });
      };
  launcher.traits.returns_when_done = true;
  return launcher;
}

}  // namespace teukolsky
