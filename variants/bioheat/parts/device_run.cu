#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat {
namespace {

template <bool kBased>
__global__ void search(Step step) {
  float hottest = -INFINITY;
#pragma unroll 4
  for (std::int64_t i = thread_index(); i < step.grid.size(); i += gridDim.x * kFlatBlock) {
    hottest = fmaxf(hottest, kBased ? step.next[i] + step.base[i] : step.next[i]);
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
  const auto kernel = step.base != nullptr ? search<true> : search<false>;
  kernel<<<std::min(blocks, kMostReportingBlocks), kFlatBlock, 0, stream>>>(step);
}

void clear_hottest(const Step& step, Stream stream) {
  ladder::check(cudaMemsetAsync(step.hottest, Step::kNoneYet, sizeof(float), stream));
}

DeviceRun::DeviceRun(const Args& shapes, const ladder::Setup& setup, const Layout& layout,
                     const Orientation& orientation)
    : layout_(layout),
      orientation_(orientation),
      progress_(setup.progress),
      heat_(layout.grid.size()),
      spare_(layout.grid.size()) {
  if (!layout.is_as_given()) last_ = ladder::DeviceBuffer<float>(layout.grid.size());
  if (is_long(shapes)) base_.emplace(shapes, layout, Model(shapes, orientation.order));
}

void DeviceRun::run(const Args& args, Stream stream, Batch batch) const {
  const Step first = first_step(args, args.steps);
  convert_inputs(args, first, stream);
  in_batches(args, first, stream, [&](std::int64_t, int count) { batch(first, count, stream); });
  convert_output(args, stream);
}

void DeviceRun::run_in_place(const Args& args, Stream stream,
                             ladder::FunctionRef<void(const StepsInPlace&)> launch) const {
  const Step step = first_step(args, 0);
  if (!base_) {
    return launch({args.start, args.source, args.sink, step, static_cast<int>(args.steps)});
  }
  convert_inputs(args, step, stream);
  in_batches(args, step, stream, [&](std::int64_t, int count) {
    launch({step.now, step.heat, nullptr, step, count});
  });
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
                  .offset = base_ ? 0 : args.blood,
                  .base = base_ ? base_->data() : nullptr};
  return swaps % 2 == 0 ? step : step.following();
}

void DeviceRun::convert_inputs(const Args& args, const Step& first, Stream stream) const {
  clear_hottest(first, stream);
  if (!base_) return orientation_.copy_in(args, layout_, first, stream);
  // The start is the first base, and nothing has changed yet.
  Step to_base = first;
  to_base.now = first.base;
  orientation_.copy_in(args, layout_, to_base, stream);
  ladder::check(cudaMemsetAsync(first.now, 0, spare_.bytes(), stream));
}

void DeviceRun::in_batches(const Args& args, const Step& first, Stream stream,
                           ladder::FunctionRef<void(std::int64_t, int)> advance) const {
  const std::int64_t length = steps_per_batch(layout_.grid);
  for (std::int64_t done = 0; done < args.steps; done += length) {
    if (progress_ && done > 0) {
      ladder::check(cudaStreamSynchronize(stream));
      progress_(static_cast<double>(done) / static_cast<double>(args.steps));
    }
    if (base_ && done % kStepsPerBase == 0) {
      if (done > 0) base_->absorb(first.now, stream);
      base_->find_imbalance(args, first.heat, stream);
    }
    advance(done, static_cast<int>(std::min(length, args.steps - done)));
  }
}

void DeviceRun::convert_output(const Args& args, Stream stream) const {
  if (!base_) return orientation_.copy_out(args, layout_, last_buffer(args), args.blood, stream);
  base_->absorb(last_buffer(args), stream);
  orientation_.copy_out(args, layout_, base_->data(), 0, stream);
}

}  // namespace bioheat
