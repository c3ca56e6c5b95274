// byte_quads fetches each plane three times from L2, for blocks above and below. Here a thread
// marches up a column and keeps those planes in registers (2.5D blocking). Watch: instructions and
// long-scoreboard stalls.
#include "variants/bioheat/parts/columns.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat {
namespace {

__global__ void step_by_column(Step step, Body body, Tiling tiling) {
  int3 at = tiling.voxel(blockIdx.x, kQuad);
  if (!step.grid.contains(at.x, at.y, at.z)) return;
  const auto beside = [&](int dx, int dy) {
    return load_voxels(step, body, at.x + dx, at.y + dy, at.z);
  };
  Voxels below = load_voxels(step, body, at.x, at.y, at.z - 1), centre = beside(0, 0);
  for (const int end = min(at.z + tiling.box.z, step.grid.nz); at.z < end; ++at.z) {
    const Voxels above = load_voxels(step, body, at.x, at.y, at.z + 1);
    advance_quad(step, body, at, below, centre, above, beside);
    below = centre;
    centre = above;
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return step_then_search(shapes, setup, step_by_column, column_tiling(shapes.grid, setup.card));
}

const AddVariant variant({.name = "register_tile",
                          .parent = "byte_quads",
                          .change = "three planes in registers, marching along z",
                          .techniques = {"on_chip"},
                          .sources = with_device_run({"parts/columns.cuh", "parts/quads.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
