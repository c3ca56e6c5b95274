// The design as asked. Each call, for one angle of one step, allocates three arrays, copies the
// radii up and both parts back, and launches a block of one thread for each radius.
#include <vector>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {
namespace {

using ladder::check;

/// What all the radii of a row share. The kernel takes it by value.
struct Row {
  Constants<double> constants;
  Particle<double> particle;
  double th;
};

/// Every thread evaluates the whole expression, as the generated code of the question does.
__global__ void block_per_radius(Row row, const double* r, double* re, double* im) {
  const double radius = r[blockIdx.x];
  const Value value =
      source_at(row.constants, make_step(row.constants, row.particle), radius, row.th);
  re[blockIdx.x] = value.re;
  im[blockIdx.x] = value.im;
}

/// The question's call, for step `s` and angle `j`. `args`, `tre` and `tim` are in host memory.
void compute_row(const Args& args, std::int64_t s, std::int64_t j, double* tre, double* tim,
                 Stream stream) {
  const Row row{args.constants, args.orbit[s], args.th[j]};
  const ladder::DeviceBuffer<double> r(args.nr), re(args.nr), im(args.nr);
  check(cudaMemcpyAsync(r.data(), &args.r[args.first_radius()], r.bytes(), cudaMemcpyHostToDevice,
                        stream));
  block_per_radius<<<ladder::blocks_for(args.nr, 1), 1, 0, stream>>>(row, r.data(), re.data(),
                                                                     im.data());
  check(cudaMemcpyAsync(tre, re.data(), re.bytes(), cudaMemcpyDeviceToHost, stream));
  check(cudaMemcpyAsync(tim, im.data(), im.bytes(), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  const std::vector<double> part(shapes.nr);
  Launcher launcher = [tre = part, tim = part](const Args& args, Stream stream) mutable {
    for (std::int64_t s = 0; s < args.steps; ++s) {
      for (std::int64_t j = 0; j < args.nth; ++j) {
        compute_row(args, s, j, tre.data(), tim.data(), stream);
        Value* const out = args.row(s, j);
        for (std::int64_t i = 0; i < args.nr; ++i) out[i] = {tre[i], tim[i]};
      }
    }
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
