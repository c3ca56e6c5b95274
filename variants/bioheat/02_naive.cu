// The forum's design, with two buffers and guarded faces: a thread per voxel, int labels, tables
// in constant memory, a search of the list of fixed media, and a launch and a sync for each step.
#include <string>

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
  float result = now[i];
  if (!fixed) {
    // `gather` reads a voxel and its six neighbours, and `advance` is Pennes' equation.
    const Coefficients around = tables.look_up(gather(labels, grid, x, y, z));
    result = advance(gather(now, grid, x, y, z), heat[i], around, tables.weights);
  }
  next[i] = result;
}

ladder::DeviceBuffer<ConstantMedia> upload(const Model& model) {
  if (model.responses.size() > ConstantMedia::kMost) {
    throw ladder::Unsupported("constant memory holds the pairs of " +
                              std::to_string(ConstantMedia::kMost) + " media at most");
  }
  std::vector<ConstantMedia> host(1);
  std::copy(model.faces.begin(), model.faces.end(), host[0].faces);
  std::copy(model.responses.begin(), model.responses.end(), host[0].responses);
  std::copy(model.fixed_labels.begin(), model.fixed_labels.end(), host[0].fixed_labels);
  host[0].fixed_count = static_cast<int>(model.fixed_labels.size());
  host[0].count = static_cast<int>(model.responses.size());
  host[0].weights = model.weights;
  return ladder::DeviceBuffer<ConstantMedia>(host);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return launch_and_wait(shapes, setup, step_by_voxel, media);
}

const AddVariant variant(
    {.name = "naive",
     .change = "a thread per voxel, tables in constant memory, a sync per step",
     .techniques = {"naive", "host_loop"},
     .sources = with_device_run({"parts/thread_per_voxel.cuh"})},
    prepare);

}  // namespace

Launcher launch_and_wait(const Args& shapes, const ladder::Setup& setup, VoxelKernel kernel,
                         const ConstantMedia& symbol) {
  const Tiling tiling(shapes.grid, kVoxelBox);
  return [tiling, kernel, &symbol, tables = upload(Model(shapes)), labels = int_labels(shapes),
          run = DeviceRun::packed(shapes, setup)](const Args& args, Stream stream) {
    // All launchers share the one symbol, so each launch fills it anew.
    ladder::check(cudaMemcpyToSymbolAsync(symbol, tables.data(), sizeof(ConstantMedia), 0,
                                          cudaMemcpyDeviceToDevice, stream));
    run.run(args, stream, [&](Step step, int count, Stream) {
      for (int i = 0; i < count; ++i, step = step.following()) {
        kernel<<<tiling.count, kVoxelBlock, 0, stream>>>(
            step.grid, make_uint2(tiling.along_x, tiling.along_y), labels.data(), step.heat,
            step.now, step.next);
        search_hottest(step, stream);
        ladder::check(cudaStreamSynchronize(stream));
      }
    });
  };
}

}  // namespace bioheat
