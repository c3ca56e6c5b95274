// The block of `shared_step` waits for one thread to work through a long chain of dependent
// operations, which a CPU core does sooner. The host computes what the row shares, and the radial
// factor is tabulated once. Watch: the kernel's duration (gpu__time_duration).
#include <memory>

#include "variants/teukolsky/parts/factors.hpp"
#include "variants/teukolsky/parts/hoisted_row.hpp"
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

__global__ void finish_row(HoistedRow row, Value* out) {
  const std::int64_t i = thread_index();
  if (i < row.count) out[i] = row.at(i);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  const auto radial = std::make_shared<ladder::DeviceBuffer<Value>>(radial_table(shapes));
  return with_kept_buffers(
      shapes, [radial](const RowCall& row, const double* grid, Value* out, Stream stream) {
        finish_row<<<ladder::blocks_for(row.count, kBlock), kBlock, 0, stream>>>(
            hoist(row, grid, radial->data()), out);
      });
}

const AddVariant variant({.name = "host_step",
                          .parent = "shared_step",
                          .change = "the host computes what a row shares",
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"03_kept_buffers.cu", "parts/row_call.hpp",
                                      "parts/factors.hpp", "parts/hoisted_row.hpp"}},
                         prepare);

}  // namespace

HoistedRow hoist(const RowCall& row, const double* grid, const Value* radial) {
  const Constants<double>& given = row.constants;
  return {.constants = given,
          .terms = row_terms(given, make_step(given, row.particle), row.th),
          .rp = row.particle.rp,
          .over_wr = 1 / given.wr,
          .ac = given.a * std::cos(row.th),
          .r = grid + row.first,
          .radial = radial + row.first,
          .count = row.count};
}

}  // namespace teukolsky
