// direct_tables reads four bytes for each label and issues a load for every neighbour. Here labels
// are bytes and a thread takes four voxels, so that one load brings four neighbours.
// Watch: DRAM bytes and instructions.
#include "variants/bioheat/parts/quads.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat {
namespace {

__global__ void step_by_quad(Step step, Body body, Tiling tiling) {
  const int3 at = tiling.voxel(blockIdx.x, kQuad);
  if (!step.grid.contains(at.x, at.y, at.z)) return;
  const auto near = [&](int dx, int dy, int dz = 0) {
    return load_voxels(step, body, at.x + dx, at.y + dy, at.z + dz);
  };
  advance_quad(step, body, at, near(0, 0, -1), near(0, 0), near(0, 0, 1), near);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return step_then_search(shapes, setup, step_by_quad, Tiling(shapes.grid, quad_box(1)));
}

const AddVariant variant({.name = "byte_quads",
                          .parent = "direct_tables",
                          .change = "byte labels, four voxels a load",
                          .techniques = {"coalesced"},
                          .sources = with_device_run({"parts/quads.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
