// The design as asked. Each call, for one angle of one step, allocates three arrays, copies the
// radii up and both parts back, and launches a block of one thread for each radius.
#include "variants/teukolsky/parts/row_call.hpp"

namespace teukolsky {
namespace {

__global__ void block_per_radius(RowCall row, const double* r, double* re, double* im) {
  const Value value = whole_expression(row, r[blockIdx.x]);
  re[blockIdx.x] = value.re;
  im[blockIdx.x] = value.im;
}

void call_as_asked(const RowCall& row, const double* grid, double* tre, double* tim,
                   Stream stream) {
  using ladder::check;
  const ladder::DeviceBuffer<double> r(row.count), re(row.count), im(row.count);
  check(cudaMemcpyAsync(r.data(), grid + row.first, r.bytes(), cudaMemcpyHostToDevice, stream));
  block_per_radius<<<ladder::blocks_for(row.count, 1), 1, 0, stream>>>(row, r.data(), re.data(),
                                                                       im.data());
  check(cudaMemcpyAsync(tre, re.data(), re.bytes(), cudaMemcpyDeviceToHost, stream));
  check(cudaMemcpyAsync(tim, im.data(), im.bytes(), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  const std::vector<double> part(shapes.nr);
  Launcher launcher = [tre = part, tim = part](const Args& args, Stream stream) mutable {
    for_each_row(args, [&](const RowCall& row, Value* destination) {
      call_as_asked(row, args.r.data, tre.data(), tim.data(), stream);
      for (std::int64_t i = 0; i < row.count; ++i) destination[i] = {tre[i], tim[i]};
    });
  };
  launcher.traits.returns_when_done = true;
  return launcher;
}

const AddVariant variant({.name = "naive",
                          .change = "3 allocations, 3 copies and one-thread blocks a call",
                          .techniques = {"naive"},
                          .place = ladder::Place::gpu_from_host},
                         prepare);

}  // namespace
}  // namespace teukolsky
