// The base temperature of a long run, on the device. rebasing.hpp says why it has one.
#pragma once

#include "variants/bioheat/parts/model.hpp"
#include "variants/bioheat/parts/step.cuh"

namespace bioheat {

class DeviceBase {
 public:
  DeviceBase(const Args& shapes, const Layout& layout, const Model& model);

  float* data() const { return base_.data(); }

  /// Moves into the base as much of `change` as it can hold.
  void absorb(float* change, Stream stream) const;
  /// Sets `heat` to the power into each voxel at the base's temperatures.
  void find_imbalance(const Args& args, float* heat, Stream stream) const;

 private:
  Layout layout_;
  ladder::DeviceBuffer<float> base_;
  ladder::DeviceBuffer<std::uint8_t> labels_;
  ladder::DeviceBuffer<PowerBalance::Medium> media_;
  PowerBalance balance_;
};

}  // namespace bioheat
