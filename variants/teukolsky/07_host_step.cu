// The block of `shared_step` waits for one thread to work through a long chain of dependent
// operations, which a CPU core does sooner. The host computes what the row shares, and the radial
// factor is tabulated once. Watch: the kernel's duration (gpu__time_duration).
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void finish_row(HoistedRow row, Value* out) {
  const std::int64_t i = thread_index();
  if (i < row.count) out[i] = row.at(i);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return with_kept_buffers(
      shapes, [radial = ladder::DeviceBuffer<Value>(radial_table(shapes))](
                  const RowCall& row, const double* grid, Value* out, Stream stream) {
        finish_row<<<ladder::blocks_for(row.count, kBlock), kBlock, 0, stream>>>(
            hoist(row, grid, radial.data()), out);
      });
}

const AddVariant variant({.name = "host_step",
                          .parent = "shared_step",
                          .change = "the host computes what a row shares",
                          .place = ladder::Place::gpu_from_host},
                         prepare);

}  // namespace
}  // namespace teukolsky
