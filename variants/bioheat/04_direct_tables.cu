// Constant memory serves one address at a time, so a warp that spans several tissues replays every
// look-up. Here the tables are plain arrays behind L1, and a fixed tissue is a gain of 0, not an
// entry in a list. Nothing needs the sync either. Watch: the stall reasons, above all on `noise`.
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/thread_per_voxel.cuh"

namespace bioheat {
namespace {

/// The blocks are numbered in one dimension, since a launch allows only 65,535 along y and z.
/// `blocks` is how many cover the body along x and y.
__global__ void step_by_voxel(Grid grid, uint2 blocks, const int* labels, const float* heat,
                              const float* now, float* next, Tables tables) {
  const int x = blockIdx.x % blocks.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks.x % blocks.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.x / blocks.x / blocks.y;
  if (!grid.contains(x, y, z)) return;
  const std::int64_t i = grid.at(x, y, z);

  next[i] = advance(gather(now, grid, x, y, z), heat[i],
                    tables.look_up(gather(labels, grid, x, y, z)), tables.weights);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Tiling tiling(shapes.grid, kVoxelBox);
  return step_by_step(DeviceRun::packed(shapes, setup),
                      [=, labels = int_labels(shapes), tables = DeviceTables(Model(shapes))](
                          const Step& step, Stream stream) {
                        step_by_voxel<<<tiling.count, kVoxelBlock, 0, stream>>>(
                            step.grid, make_uint2(tiling.along_x, tiling.along_y), labels.data(),
                            step.heat, step.now, step.next, tables.get());
                        search_hottest(step, stream);
                      });
}

const AddVariant variant({.name = "direct_tables",
                          .parent = "naive",
                          .change = "tables indexed through L1; no search, no sync",
                          .techniques = {"host_loop"},
                          .sources = with_device_run({"parts/thread_per_voxel.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
