// What every GPU variant does around its steps: buffers, conversions, `hottest` and progress.
#pragma once

#include <functional>

#include "ladder/function_ref.hpp"
#include "variants/bioheat/model.hpp"
#include "variants/bioheat/tiling.cuh"

namespace bioheat {

/// One step, from `now` to `next`. Both hold the rise above blood. The padding of a row repeats a
/// starting value, so that it never raises `hottest`.
struct Step {
  Grid grid;
  /// Source less sink.
  float* heat;
  float* now;
  float* next;
  float* hottest;
  float blood;

  __host__ __device__ Step following() const { return {grid, heat, next, now, hottest, blood}; }

  /// Raises `hottest` to the highest of a whole warp's rises.
  __device__ void report(float rise) const {
    for (int distance = ladder::kWarpSize / 2; distance > 0; distance /= 2) {
      rise = fmaxf(rise, __shfl_xor_sync(ladder::kFullWarp, rise, distance));
    }
    if ((threadIdx.x + blockDim.x * threadIdx.y) % ladder::kWarpSize != 0) return;
    // Positive floats are ordered like ints, and negative ones the reverse of unsigned ints.
    const int bits = __float_as_int(rise + blood);
    if (bits >= 0) {
      atomicMax(reinterpret_cast<int*>(hottest), bits);
    } else {
      atomicMin(reinterpret_cast<unsigned*>(hottest), static_cast<unsigned>(bits));
    }
  }
};

template <class T>
__device__ Quad<T> load_quad(const T* first) {
  return *reinterpret_cast<const Quad<T>*>(first);
}

/// The compiler may split a plain assignment into four stores.
__device__ inline void store_quad(float* first, const Quad<float>& values) {
  __stwb(reinterpret_cast<float4*>(first), make_float4(values[0], values[1], values[2], values[3]));
}

/// Raises `hottest` to the highest value in `step.next`, with a kernel of its own.
void search_hottest(const Step& step, Stream stream);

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
  explicit DeviceBody(const Args& shapes)
      : labels_(
            padded_labels(shapes, shapes.grid.padded(), [](std::uint8_t label) { return label; })),
        tables_(Model(shapes)) {}

  Body get() const { return {labels_.data(), tables_.get()}; }

 private:
  ladder::DeviceBuffer<std::uint8_t> labels_;
  DeviceTables tables_;
};

class DeviceRun {
 public:
  /// Takes `count` steps, of which `first` is the first.
  using Stretch = ladder::FunctionRef<void(const Step& first, int count, Stream)>;

  /// `grid` is the layout to work in, padded or not.
  DeviceRun(const Grid& grid, const ladder::Setup& setup);

  /// The whole launch, for variants that swap the buffers at every step.
  void run(const Args& args, Stream stream, Stretch stretch) const;

  /// Clears `hottest`, and lays out the buffers for a run that swaps them `swaps` times.
  Step open(const Args& args, std::int64_t swaps, Stream stream) const;
  /// Fills `heat` and `now` from the inputs.
  void convert_inputs(const Args& args, const Step& first, Stream stream) const;
  /// Calls advance(steps done, steps to take) for each stretch, and at least once. Reports the
  /// progress in between.
  void in_stretches(const Args& args, Stream stream,
                    ladder::FunctionRef<void(std::int64_t, int)> advance) const;
  void convert_output(const Args& args, Stream stream) const;

 private:
  float* last_buffer(const Args& args) const;

  Grid grid_;
  std::function<void(double)> progress_;
  ladder::DeviceBuffer<float> heat_;
  ladder::DeviceBuffer<float> spare_;
  /// Only a padded grid needs it. Otherwise the output serves.
  ladder::DeviceBuffer<float> last_;
};

/// The launcher of a variant that has a host loop. `launch` takes a Step and the stream.
template <class Launch>
Launcher step_by_step(const Grid& grid, const ladder::Setup& setup, Launch launch) {
  return
      [run = DeviceRun(grid, setup), launch = std::move(launch)](const Args& args, Stream stream) {
        run.run(args, stream, [&](Step step, int count, Stream) {
          for (int i = 0; i < count; ++i, step = step.following()) launch(step, stream);
        });
      };
}

}  // namespace bioheat
