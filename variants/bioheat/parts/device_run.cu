#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat {
namespace {

__global__ void search(Step step) {
  const float margin = step.margin();
  float hottest = -INFINITY;
  const std::int64_t stride = gridDim.x * kFlatBlock, size = step.grid.size();
  for (std::int64_t first = thread_index(); first < size; first += kQuad * stride) {
    const auto voxel = [&](int e) { return min(first + e * stride, size - 1); };
    Quad<float> rise;
    for (int e = 0; e < kQuad; ++e) rise[e] = step.next[voxel(e)];
    if (!(highest(rise) > margin)) continue;
    for (int e = 0; e < kQuad; ++e) hottest = fmaxf(hottest, rise[e] + step.base[voxel(e)]);
  }
  report_hottest(step, hottest);
}

void require_aligned(std::initializer_list<const float*> volumes) {
  for (const float* volume : volumes) {
    if (reinterpret_cast<std::uintptr_t>(volume) % sizeof(Quad<float>) == 0) continue;
    throw ladder::InputError("volumes on the device must start at a multiple of 16 bytes");
  }
}

}  // namespace

void search_hottest(const Step& step, Stream stream) {
  const unsigned blocks = ladder::blocks_for(step.grid.size(), 8 * kFlatBlock);
  search<<<std::min(blocks, kMostReportingBlocks), kFlatBlock, 0, stream>>>(step);
}

void clear_hottest(const Step& step, Stream stream) {
  ladder::check(cudaMemsetAsync(step.hottest, Step::kNoneYet, sizeof(float), stream));
}

DeviceRun::DeviceRun(const Args& shapes, const ladder::Setup& setup, const Layout& layout,
                     const Orientation& orientation, bool copies)
    : layout_(layout),
      orientation_(orientation),
      progress_(setup.progress),
      heat_(layout.grid.size()),
      spare_(layout.grid.size()) {
  if (!layout.is_as_given()) last_ = ladder::DeviceBuffer<float>(layout.grid.size());
  if (copies) base_.emplace(shapes, layout, Model(shapes, orientation.order));
}

void DeviceRun::run(const Args& args, Stream stream, Batch batch) const {
  run_from(args, first_step(args, args.steps), stream, batch);
}

void DeviceRun::run_in_place(const Args& args, Stream stream,
                             ladder::FunctionRef<void(const StepsInPlace&)> launch) const {
  const auto batch = [&](const Step& step, int count, Stream) {
    launch({is_direct(), args.source, args.sink, args.blood, step, count});
  };
  if (is_direct()) return batch(first_step(args, 0), static_cast<int>(args.steps), stream);
  run_from(args, first_step(args, 0), stream, batch);
}

void DeviceRun::run_from(const Args& args, const Step& first, Stream stream, Batch batch) const {
  convert_inputs(args, first, stream);
  ladder::check(cudaMemsetAsync(first.now, 0, spare_.bytes(), stream));
  base_->find_imbalance(args, first, stream);
  in_batches(args, first, stream, [&](std::int64_t, int count) { batch(first, count, stream); });
  convert_output(args, stream);
}

float* DeviceRun::last_buffer(const Args& args) const {
  return last_.size() > 0 ? last_.data() : args.temperature;
}

Step DeviceRun::first_step(const Args& args, std::int64_t swaps) const {
  require_aligned({args.start, args.source, args.sink, args.temperature});
  const Step step{.grid = layout_.grid,
                  .heat = heat_.data(),
                  .now = last_buffer(args),
                  .next = spare_.data(),
                  .hottest = args.hottest,
                  .base = base_ ? base_->data() : args.start,
                  .hottest_base = base_ ? base_->hottest() : nullptr};
  return swaps % 2 == 0 ? step : step.following();
}

void DeviceRun::convert_inputs(const Args& args, const Step& first, Stream stream) const {
  clear_hottest(first, stream);
  Step to = first;
  to.now = base_->data();
  to.heat = first.now;
  orientation_.copy_in(args, layout_, to, stream);
}

void DeviceRun::in_batches(const Args& args, const Step& first, Stream stream,
                           ladder::FunctionRef<void(std::int64_t, int)> advance) const {
  const std::int64_t length = steps_per_batch(layout_.grid);
  for (std::int64_t done = 0; done < args.steps; done += length) {
    if (progress_ && done > 0) {
      ladder::check(cudaStreamSynchronize(stream));
      progress_(static_cast<double>(done) / static_cast<double>(args.steps));
    }
    if (done > 0 && done % kStepsPerBase == 0) {
      base_->absorb(first.now, stream);
      base_->find_imbalance(args, first, stream);
    }
    advance(done, static_cast<int>(std::min(length, args.steps - done)));
  }
}

void DeviceRun::convert_output(const Args& args, Stream stream) const {
  orientation_.copy_out(args, layout_, first_step(args, 0), stream);
}

}  // namespace bioheat
