// What every GPU variant does around its steps: buffers, conversions, `hottest` and progress.
#pragma once

#include <functional>
#include <optional>

#include "ladder/function_ref.hpp"
#include "variants/bioheat/parts/conversions.cuh"
#include "variants/bioheat/parts/device_base.cuh"

namespace bioheat {

/// Raises `hottest` to the highest value in `step.next`, with a kernel of its own.
void search_hottest(const Step& step, Stream stream);

void clear_hottest(const Step& step, Stream stream);

class DeviceTables {
 public:
  explicit DeviceTables(const Model& model)
      : faces_(model.faces), responses_(model.responses), weights_(model.weights) {}

  Tables get() const {
    return {static_cast<int>(responses_.size()), faces_.data(), responses_.data(), weights_};
  }

 private:
  ladder::DeviceBuffer<float> faces_;
  ladder::DeviceBuffer<Response> responses_;
  AxisWeights weights_;
};

/// The fixed inputs, as kernels see them.
struct Body {
  /// On the padded grid.
  const std::uint8_t* labels;
  Tables tables;
};

class DeviceBody {
 public:
  explicit DeviceBody(const Args& shapes, const AxisOrder& order = kAsGiven)
      : labels_(device_labels<std::uint8_t>(shapes, Layout::padded(shapes.grid, order))),
        tables_(Model(shapes, order)) {}

  Body get() const { return {labels_.data(), tables_.get()}; }

 private:
  ladder::DeviceBuffer<std::uint8_t> labels_;
  DeviceTables tables_;
};

class DeviceRun {
 public:
  /// Takes `count` steps, of which `first` is the first.
  using Batch = ladder::FunctionRef<void(const Step& first, int count, Stream)>;

  /// Works on the body as the caller has it.
  static DeviceRun packed(const Args& shapes, const ladder::Setup& setup) {
    return {shapes, setup, Layout::packed(shapes.grid), {}, true};
  }
  /// Works on rows of whole quads.
  static DeviceRun padded(const Args& shapes, const ladder::Setup& setup,
                          const Orientation& orientation = {}) {
    return {shapes, setup, Layout::padded(shapes.grid, orientation.order), orientation, true};
  }
  /// For kernels that work out the first imbalance themselves. A short run in the caller's layout
  /// then needs no copies: its base is the start.
  static DeviceRun opening(const Args& shapes, const ladder::Setup& setup, const Layout& layout,
                           const Orientation& orientation = {}) {
    const bool copies = !layout.is_as_given() || is_long(shapes) || shapes.steps == 0;
    return {shapes, setup, layout, orientation, copies};
  }

  /// Whether the kernels read the inputs and write the output.
  bool is_direct() const { return !base_; }

  /// The whole launch, for variants that swap the buffers at every step.
  void run(const Args& args, Stream stream, Batch batch) const;
  /// The whole launch, for packed variants that keep the body on the chip. If the steps are the
  /// whole run, `launch` must clear `hottest` itself.
  void run_in_place(const Args& args, Stream stream,
                    ladder::FunctionRef<void(const StepsInPlace&)> launch) const;

  /// The first step of a run that swaps the buffers `swaps` times.
  Step first_step(const Args& args, std::int64_t swaps) const;
  /// Sets the base and `hottest` from the start, and puts the source less the sink in `first.now`.
  void convert_inputs(const Args& args, const Step& first, Stream stream) const;
  /// Calls advance(steps done, steps to take) for each batch. In between it reports the progress
  /// and renews the base.
  void in_batches(const Args& args, const Step& first, Stream stream,
                  ladder::FunctionRef<void(std::int64_t, int)> advance) const;
  void convert_output(const Args& args, Stream stream) const;

 private:
  DeviceRun(const Args& shapes, const ladder::Setup& setup, const Layout& layout,
            const Orientation& orientation, bool copies);

  /// The whole launch, from its first step.
  void run_from(const Args& args, const Step& first, Stream stream, Batch batch) const;
  float* last_buffer(const Args& args) const;

  Layout layout_;
  Orientation orientation_;
  std::function<void(double)> progress_;
  ladder::DeviceBuffer<float> heat_;
  ladder::DeviceBuffer<float> spare_;
  /// Where the layout is the caller's, the output serves instead.
  ladder::DeviceBuffer<float> last_;
  std::optional<DeviceBase> base_;
};

/// The launcher of a variant that has a host loop. `launch` takes a Step and the stream.
template <class Launch>
Launcher step_by_step(DeviceRun run, Launch launch) {
  return [run = std::move(run), launch = std::move(launch)](const Args& args, Stream stream) {
    run.run(args, stream, [&](Step step, int count, Stream) {
      for (int i = 0; i < count; ++i, step = step.following()) launch(step, stream);
    });
  };
}

}  // namespace bioheat
