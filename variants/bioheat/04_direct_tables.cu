// Constant memory serves one address at a time, so a warp that spans several tissues replays every
// look-up. Here the tables are plain arrays behind L1, and a fixed tissue is a gain of 0, not an
// entry in a list. Nothing needs the sync either. Watch: the stall reasons, above all on `noise`.
#include "variants/bioheat/parts/as_asked.cuh"

namespace bioheat {
namespace {

__global__ void step_by_voxel(Step step, const int* labels, Tables tables, Tiling tiling) {
  const auto [x, y, z] = tiling.voxel(blockIdx.x);
  if (!step.grid.contains(x, y, z)) return;
  const std::int64_t i = step.grid.at(x, y, z);
  step.next[i] = advance(gather(step.now, step.grid, x, y, z), step.heat[i],
                         tables.look_up(gather(labels, step.grid, x, y, z)), tables.weights);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Tiling tiling(shapes.grid, kVoxelBox);
  return step_by_step(DeviceRun::packed(shapes, setup),
                      [=, labels = int_labels(shapes), tables = DeviceTables(Model(shapes))](
                          const Step& step, Stream stream) {
                        step_by_voxel<<<tiling.count, kVoxelBlock, 0, stream>>>(
                            step, labels.data(), tables.get(), tiling);
                        search_hottest(step, stream);
                      });
}

const AddVariant variant({.name = "direct_tables",
                          .parent = "naive",
                          .change = "tables indexed through L1; no search, no sync",
                          .techniques = {"host_loop"}},
                         prepare);

}  // namespace
}  // namespace bioheat
