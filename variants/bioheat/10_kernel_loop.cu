// Even in a graph, each step waits for a kernel to drain and the next to start. Here one kernel
// loops over the steps, with a barrier across the grid between them. Watch: launches, and the
// barrier's stalls.
#include <cooperative_groups.h>

#include "variants/bioheat/parts/columns.cuh"
#include "variants/bioheat/parts/hottest.cuh"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

__global__ void loop_over_steps(Step step, int count, Body body, Tiling tiling) {
  for (int i = 0; i < count; ++i, step = step.following()) {
    float hottest = -INFINITY;
    for (unsigned box = blockIdx.x; box < tiling.count; box += gridDim.x) {
      hottest = fmaxf(hottest, advance_column(step, body, tiling, box));
    }
    report_hottest(step, hottest);
    cooperative_groups::this_grid().sync();
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return kernel_loop(shapes, setup, {});
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "graph",
                          .change = "the steps looped in one kernel, with a grid barrier",
                          .techniques = {"kernel_loop"},
                          .contender = true,
                          .sources = with_device_run({"parts/columns.cuh", "parts/quads.cuh"})},
                         prepare);

}  // namespace

Launcher kernel_loop(const Args& shapes, const ladder::Setup& setup,
                     const Orientation& orientation) {
  const AxisOrder& order = orientation.order;
  const Tiling tiling = column_tiling(Layout::padded(shapes.grid, order).grid, setup.card);
  const unsigned blocks =
      std::min(tiling.count, resident_blocks(loop_over_steps, kQuadBlock, setup.card));
  return [=, run = DeviceRun::padded(shapes, setup, orientation), body = DeviceBody(shapes, order)](
             const Args& args, Stream stream) {
    run.run(args, stream, [&](const Step& first, int count, Stream) {
      launch_cooperative(loop_over_steps, blocks, kQuadBlock, 0, stream, first, count, body.get(),
                         tiling);
    });
  };
}

}  // namespace bioheat
