// byte_quads asks L1 for every quad five times within a plane. Here a block stages its tile in
// shared memory once, at the price of a barrier. Watch: the barrier's stalls against L1's.
#include "variants/bioheat/parts/quads.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat {
namespace {

/// With a halo of one quad.
constexpr int kColumns = kQuadBlock.x + 2, kRows = kQuadBlock.y + 2;

__global__ void step_from_tile(Step step, Body body, Tiling tiling) {
  __shared__ Quad<float> rises[kRows * kColumns];
  __shared__ Quad<std::uint8_t> labels[kRows * kColumns];
  const int3 corner = tiling.corner(blockIdx.x), at = tiling.voxel(blockIdx.x, kQuad);
  const Voxels below = load_voxels(step, body, at.x, at.y, at.z - 1);
  const Voxels above = load_voxels(step, body, at.x, at.y, at.z + 1);
  for (int i = threadIdx.x + blockDim.x * threadIdx.y; i < kRows * kColumns;
       i += blockDim.x * blockDim.y) {
    const Voxels staged = load_voxels(step, body, corner.x + (i % kColumns - 1) * kQuad,
                                      corner.y + i / kColumns - 1, corner.z);
    rises[i] = staged.rise;
    labels[i] = staged.labels;
  }
  __syncthreads();

  if (!step.grid.contains(at.x, at.y, at.z)) return;
  const auto beside = [&](int dx, int dy) {
    const int i = (threadIdx.y + 1 + dy) * kColumns + threadIdx.x + 1 + dx / kQuad;
    return Voxels{rises[i], labels[i]};
  };
  advance_quad(step, body, at, below, beside(0, 0), above, beside);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return step_then_search(shapes, setup, step_from_tile, Tiling(shapes.grid, quad_box(1)));
}

const AddVariant variant({.name = "shared_tile",
                          .parent = "byte_quads",
                          .change = "each plane's tile in shared memory",
                          .techniques = {"on_chip"},
                          .sources = with_device_run({"parts/quads.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
