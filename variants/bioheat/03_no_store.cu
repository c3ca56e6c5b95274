// The forum's experiment: `naive` without the line that stores the result. Nothing then depends on
// the loads or the arithmetic, so the compiler drops them all. Watch: instructions and DRAM bytes.
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/thread_per_voxel.cuh"

namespace bioheat {
namespace {

__constant__ ConstantMedia media;

/// The blocks are numbered in one dimension, since a launch allows only 65,535 along y and z.
/// `blocks` is how many cover the body along x and y.
__global__ void step_by_voxel(Grid grid, uint2 blocks, const int* labels, const float* heat,
                              const float* now, float* next) {
  const int x = blockIdx.x % blocks.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks.x % blocks.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.x / blocks.x / blocks.y;
  if (!grid.contains(x, y, z)) return;
  const std::int64_t i = grid.at(x, y, z);

  bool fixed = false;
  for (int entry = 0; entry < media.fixed_count; ++entry) {
    fixed = fixed || media.fixed_labels[entry] == labels[i];
  }
  const Tables tables{media.count, media.faces, media.responses, media.weights};
  [[maybe_unused]] float result = now[i];
  if (!fixed) {
    // `gather` reads a voxel and its six neighbours, and `advance` is Pennes' equation.
    const Coefficients around = tables.look_up(gather(labels, grid, x, y, z));
    result = advance(gather(now, grid, x, y, z), heat[i], around, tables.weights);
  }
  // next[i] = result;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return launch_and_wait(shapes, setup, step_by_voxel, media);
}

const AddVariant variant({.name = "no_store",
                          .parent = "naive",
                          .change = "the result is not stored",
                          .kind = ladder::Kind::demonstration,
                          .sources = with_device_run({"02_naive.cu",
                                                      "parts/thread_per_voxel.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
