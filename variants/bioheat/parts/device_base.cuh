// The base temperature of a run, on the device. rebasing.hpp says why it has one.
#pragma once

#include "variants/bioheat/parts/model.hpp"
#include "variants/bioheat/parts/step.cuh"

namespace bioheat {

class DeviceBase {
 public:
  DeviceBase(const Args& shapes, const Layout& layout, const Model& model);

  float* data() const { return base_.data(); }
  const float* hottest() const { return hottest_.data(); }

  /// Moves into the base as much of `change` as it can hold.
  void absorb(float* change, Stream stream) const;
  /// Sets `step.heat` to the power into each voxel at the base's temperatures, and notes the
  /// hottest so far.
  void find_imbalance(const Args& args, const Step& step, Stream stream) const;

 private:
  Layout layout_;
  ladder::DeviceBuffer<float> base_;
  ladder::DeviceBuffer<std::uint8_t> labels_;
  ladder::DeviceBuffer<double> faces_;
  ladder::DeviceBuffer<double> coolings_;
  ladder::DeviceBuffer<float> hottest_{1};
  PowerBalance balance_;
};

}  // namespace bioheat
