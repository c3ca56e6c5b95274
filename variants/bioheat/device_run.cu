#include "variants/bioheat/device_run.cuh"

namespace bioheat {
namespace {

constexpr int3 kBox = {64, 4, 4};
constexpr dim3 kBlock(kBox.x, kBox.y);
constexpr int kSearchBlock = 256;
/// Enough to fill a card, yet few enough that their atomics on one address cost nothing.
constexpr unsigned kMostBlocks = 1024;

__global__ void to_rise(Args args, Step step, Tiling tiling) {
  float hottest = -INFINITY;
  for (unsigned box = blockIdx.x; box < tiling.count; box += gridDim.x) {
    const auto [x, y, first] = tiling.voxel(box);
    if (x >= step.grid.pitch || y >= step.grid.ny) continue;
    float rise[kBox.z], heat[kBox.z];
    for (int i = 0; i < kBox.z; ++i) {
      const auto from = args.grid.at(min(x, args.grid.nx - 1), y, min(first + i, args.grid.nz - 1));
      rise[i] = args.start[from] - args.blood;
      heat[i] = args.source[from] - args.sink[from];
      hottest = fmaxf(hottest, rise[i]);
    }
    for (int i = 0; i < kBox.z && first + i < step.grid.nz; ++i) {
      step.now[step.grid.at(x, y, first + i)] = rise[i];
      step.heat[step.grid.at(x, y, first + i)] = heat[i];
    }
  }
  step.report(hottest);
}

__global__ void to_temperature(Args args, const float* rises, Grid grid, Tiling tiling) {
  const auto [x, y, first] = tiling.voxel(blockIdx.x);
  if (!grid.contains(x, y, first)) return;
  float rise[kBox.z];
  for (int i = 0; i < kBox.z; ++i) rise[i] = rises[grid.at(x, y, min(first + i, grid.nz - 1))];
  for (int i = 0; i < kBox.z && first + i < grid.nz; ++i) {
    args.temperature[args.grid.at(x, y, first + i)] = rise[i] + args.blood;
  }
}

__global__ void search(Step step) {
  float hottest = -INFINITY;
  const int stride = gridDim.x * kSearchBlock;
#pragma unroll 4
  for (std::int64_t i = blockIdx.x * kSearchBlock + threadIdx.x; i < step.grid.size();
       i += stride) {
    hottest = fmaxf(hottest, step.next[i]);
  }
  step.report(hottest);
}

void require_aligned(std::initializer_list<const float*> volumes) {
  for (const float* volume : volumes) {
    if (reinterpret_cast<std::uintptr_t>(volume) % sizeof(Quad<float>) == 0) continue;
    throw ladder::InputError("volumes on the device must start at a multiple of 16 bytes");
  }
}

}  // namespace

void search_hottest(const Step& step, Stream stream) {
  const unsigned blocks = ladder::blocks_for(step.grid.size(), 8 * kSearchBlock);
  search<<<std::min(blocks, kMostBlocks), kSearchBlock, 0, stream>>>(step);
}

DeviceRun::DeviceRun(const Grid& grid, const ladder::Setup& setup)
    : grid_(grid), progress_(setup.progress), heat_(grid.size()), spare_(grid.size()) {
  if (grid.pitch != grid.nx) last_ = ladder::DeviceBuffer<float>(grid.size());
}

void DeviceRun::run(const Args& args, Stream stream, Stretch stretch) const {
  const Step first = open(args, args.steps, stream);
  convert_inputs(args, first, stream);
  in_stretches(args, stream, [&](std::int64_t, int count) {
    if (count > 0) stretch(first, count, stream);
  });
  convert_output(args, stream);
}

float* DeviceRun::last_buffer(const Args& args) const {
  return last_.size() > 0 ? last_.data() : args.temperature;
}

Step DeviceRun::open(const Args& args, std::int64_t swaps, Stream stream) const {
  require_aligned({args.start, args.source, args.sink, args.temperature});
  // All ones lose to any float under the atomics of Step::report.
  ladder::check(cudaMemsetAsync(args.hottest, 0xff, sizeof(float), stream));
  const Step step{grid_, heat_.data(), last_buffer(args), spare_.data(), args.hottest, args.blood};
  return swaps % 2 == 0 ? step : step.following();
}

void DeviceRun::convert_inputs(const Args& args, const Step& first, Stream stream) const {
  const Tiling tiling(grid_, kBox);
  to_rise<<<std::min(tiling.count, kMostBlocks), kBlock, 0, stream>>>(args, first, tiling);
}

void DeviceRun::in_stretches(const Args& args, Stream stream,
                             ladder::FunctionRef<void(std::int64_t, int)> advance) const {
  const std::int64_t length = stretch_length(grid_);
  for (std::int64_t done = 0; done == 0 || done < args.steps; done += length) {
    if (progress_ && done > 0) {
      ladder::check(cudaStreamSynchronize(stream));
      progress_(static_cast<double>(done) / static_cast<double>(args.steps));
    }
    advance(done, static_cast<int>(std::min(length, args.steps - done)));
  }
}

void DeviceRun::convert_output(const Args& args, Stream stream) const {
  const Tiling tiling(grid_, kBox);
  to_temperature<<<tiling.count, kBlock, 0, stream>>>(args, last_buffer(args), grid_, tiling);
}

}  // namespace bioheat
