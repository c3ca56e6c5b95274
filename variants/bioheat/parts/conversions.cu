#include "variants/bioheat/parts/conversions.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat {
namespace {

/// A thread takes a voxel in each of four planes.
constexpr int3 kBox = {64, 4, 4};
constexpr dim3 kBlock(kBox.x, kBox.y);

__global__ void import_rows(Args args, Layout layout, Step step, Tiling tiling) {
  const Grid& grid = layout.grid;
  float hottest = -INFINITY;
  for (unsigned box = blockIdx.x; box < tiling.count; box += gridDim.x) {
    const auto [x, y, first] = tiling.voxel(box);
    if (x >= grid.pitch || y >= grid.ny) continue;
    float start[kBox.z], heat[kBox.z];
    for (int i = 0; i < kBox.z; ++i) {
      const auto from = layout.given(min(x, grid.nx - 1), y, min(first + i, grid.nz - 1));
      start[i] = args.start[from];
      heat[i] = args.source[from] - args.sink[from];
      hottest = fmaxf(hottest, start[i]);
    }
    for (int i = 0; i < kBox.z && first + i < grid.nz; ++i) {
      step.now[grid.at(x, y, first + i)] = start[i];
      step.heat[grid.at(x, y, first + i)] = heat[i];
    }
  }
  report_hottest(step, hottest);
}

__global__ void export_rows(Args args, Layout layout, Step step, Tiling tiling) {
  const Grid& grid = layout.grid;
  const auto [x, y, first] = tiling.voxel(blockIdx.x);
  if (!grid.contains(x, y, first)) return;
  float value[kBox.z];
  for (int i = 0; i < kBox.z; ++i) {
    const std::int64_t from = grid.at(x, y, min(first + i, grid.nz - 1));
    value[i] = step.base[from] + step.now[from];
  }
  for (int i = 0; i < kBox.z && first + i < grid.nz; ++i) {
    args.temperature[layout.given(x, y, first + i)] = value[i];
  }
}

}  // namespace

void import_volumes(const Args& args, const Layout& layout, const Step& step, Stream stream) {
  const Tiling tiling(layout.grid, kBox);
  const unsigned blocks = std::min(tiling.count, kMostReportingBlocks);
  import_rows<<<blocks, kBlock, 0, stream>>>(args, layout, step, tiling);
}

void export_temperature(const Args& args, const Layout& layout, const Step& step, Stream stream) {
  const Tiling tiling(layout.grid, kBox);
  export_rows<<<tiling.count, kBlock, 0, stream>>>(args, layout, step, tiling);
}

}  // namespace bioheat
