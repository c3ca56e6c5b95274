// `host_loop` runs one block at a time, and computes a step's coefficients again for each angle.
// One launch covers all steps, and a block loops over its step's points. Watch: the launch count,
// and the FP64 pipe (sm__pipe_fp64_cycles_active).
#include <algorithm>

#include "variants/teukolsky/parts/kernel_loop.cuh"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

/// Fills the points start, start + stride, ... of step `s`.
__device__ void fill_points(const Args& args, const Step<double>& step, std::int64_t s,
                            std::int64_t start, std::int64_t stride) {
  const Constants<double> given = args.constants;
  const double* r = &args.r[args.first_radius()];
  for (std::int64_t point = start; point < args.points_per_step(); point += stride) {
    args.row(s, 0)[point] = source_at(given, step, r[point % args.nr], args.th[point / args.nr]);
  }
}

__global__ void __launch_bounds__(kBlock, kBlocksPerMultiprocessor)
    loop_over_points(Args args, unsigned blocks_per_step) {
  const std::int64_t s = blockIdx.x / blocks_per_step, part = blockIdx.x % blocks_per_step;
  // Given copies, nvcc makes shorter code of this.
  const Constants<double> given = args.constants;
  const Particle<double> particle = args.orbit[s];
  const Step<double>& step = step_of_block(given, particle);
  fill_points(args, step, s, part * kBlock + threadIdx.x, std::int64_t{blocks_per_step} * kBlock);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return kernel_loop(shapes, setup.card);
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "host_loop",
                          .change = "one launch; blocks loop over angles and radii",
                          .techniques = {"kernel_loop"},
                          .contender = true,
                          .sources = {"parts/device.cuh"}},
                         prepare);

}  // namespace

/// Each block computes its step's coefficients, so a step is split only to fill the card.
unsigned choose_blocks_per_step(const Args& shapes, const ladder::Card& card) {
  return static_cast<unsigned>(
      std::min(ladder::ceil_div(shapes.points_per_step(), kBlock),
               ladder::ceil_div(kBlocksPerMultiprocessor * card.multiprocessors, shapes.steps)));
}

Launcher kernel_loop(const Args& shapes, const ladder::Card& card) {
  const unsigned blocks_per_step = choose_blocks_per_step(shapes, card);
  const unsigned blocks = ladder::blocks_for(shapes.steps * blocks_per_step, 1);
  return [blocks, blocks_per_step](const Args& args, Stream stream) {
    loop_over_points<<<blocks, kBlock, 0, stream>>>(args, blocks_per_step);
  };
}

ladder::StreamingWork kernel_loop_work(const Args& shapes, const ladder::Card& card) {
  const std::int64_t each = choose_blocks_per_step(shapes, card);
  return source_work(shapes, shapes.steps, shapes.steps * each,
                     ladder::ceil_div(shapes.points_per_step(), each * kBlock));
}

}  // namespace teukolsky
