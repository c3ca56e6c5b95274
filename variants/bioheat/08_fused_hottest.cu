// register_tile has a second kernel read every new temperature again, to find the highest. Here the
// step reduces the values while it has them in registers. Watch: DRAM bytes and launches.
#include "variants/bioheat/parts/columns.cuh"
#include "variants/bioheat/parts/hottest.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat {
namespace {

__global__ void step_and_reduce(Step step, Body body, Tiling tiling) {
  const float hottest = advance_column(step, body, tiling, blockIdx.x);
  report_hottest(step, hottest);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Tiling tiling = column_tiling(shapes.grid, setup.card);
  return step_by_step(DeviceRun::padded(shapes, setup),
                      [=, body = DeviceBody(shapes)](const Step& step, Stream stream) {
                        step_and_report(step, body.get(), tiling, stream);
                      });
}

const AddVariant variant({.name = "fused_hottest",
                          .parent = "register_tile",
                          .change = "the step reduces its own maximum",
                          .techniques = {"reduction", "host_loop"},
                          .sources = with_device_run({"parts/columns.cuh", "parts/quads.cuh"})},
                         prepare);

}  // namespace

void step_and_report(const Step& step, const Body& body, const Tiling& tiling, Stream stream) {
  step_and_reduce<<<tiling.count, kQuadBlock, 0, stream>>>(step, body, tiling);
}

}  // namespace bioheat
