// `kernel_loop` is bound by FP64 arithmetic, so float is tempting. This shows what it buys and what
// it costs: the Gaussians' tails underflow, and r - rp and the phase lose digits. The output is
// still double. Watch: the FP64 pipe (sm__pipe_fp64_cycles_active), and the error.
#include "variants/teukolsky/parts/kernel_loop.cuh"

namespace teukolsky {
namespace {

__device__ Constants<float> to_float(const Constants<double>& c) {
  return {float(c.M), float(c.a),  float(c.nmu), float(c.mm),
          float(c.E), float(c.lz), float(c.wr),  float(c.wt)};
}

__device__ Particle<float> to_float(const Particle<double>& p) {
  return {float(p.rp),      float(p.tp),     float(p.phip),    float(p.drdt),
          float(p.d2rdt2),  float(p.d3rdt3), float(p.dthdt),   float(p.d2thdt2),
          float(p.d3thdt3), float(p.dphidt), float(p.d2phidt2)};
}

/// Fills the points start, start + stride, ... of step `s`.
__device__ void fill_points(const Args& args, const Step<float>& step, std::int64_t s,
                            std::int64_t start, std::int64_t stride) {
  const Constants<float> given = to_float(args.constants);
  const double* r = &args.r[args.first_radius()];
  for (std::int64_t point = start; point < args.points_per_step(); point += stride) {
    const Complex<float> value =
        source_at(given, step, float(r[point % args.nr]), float(args.th[point / args.nr]));
    args.row(s, 0)[point] = value.as<double>();
  }
}

__global__ void __launch_bounds__(kBlock, kBlocksPerMultiprocessor)
    loop_in_float(Args args, unsigned blocks_per_step) {
  const std::int64_t s = blockIdx.x / blocks_per_step, part = blockIdx.x % blocks_per_step;
  const Step<float>& step = step_of_block(to_float(args.constants), to_float(args.orbit[s]));
  fill_points(args, step, s, part * kBlock + threadIdx.x, std::int64_t{blocks_per_step} * kBlock);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const unsigned blocks_per_step = choose_blocks_per_step(shapes, setup.card);
  const unsigned blocks = ladder::blocks_for(shapes.steps * blocks_per_step, 1);
  return [blocks, blocks_per_step](const Args& args, Stream stream) {
    loop_in_float<<<blocks, kBlock, 0, stream>>>(args, blocks_per_step);
  };
}

const AddVariant variant({.name = "single_precision",
                          .parent = "kernel_loop",
                          .change = "the same arithmetic in float",
                          .kind = ladder::Kind::demonstration,
                          .sources = {"10_kernel_loop.cu", "parts/device.cuh"}},
                         prepare);

}  // namespace
}  // namespace teukolsky
