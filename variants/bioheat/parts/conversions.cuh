// Copies between the caller's volumes and a variant's layout.
#pragma once

#include "variants/bioheat/parts/layout.hpp"
#include "variants/bioheat/parts/step.cuh"
#include "variants/bioheat/parts/tiling.cuh"

namespace bioheat {

/// Copies the start to `step.now` and the source less the sink to `step.heat`, and reports the
/// highest start.
void import_volumes(const Args& args, const Layout& layout, const Step& step, Stream stream);

/// Writes `step.base` plus `step.now` to the output.
void export_temperature(const Args& args, const Layout& layout, const Step& step, Stream stream);

/// An order of the axes, with the copies that suit it. Those above suit one that keeps x as it is.
struct Orientation {
  AxisOrder order = kAsGiven;
  decltype(&import_volumes) copy_in = import_volumes;
  decltype(&export_temperature) copy_out = export_temperature;
};

/// A label, stored as (label + first) × spacing.
struct Encoding {
  int first = 0;
  int spacing = 1;
};

template <class Code>
__global__ void encode_labels(const std::uint8_t* labels, Layout layout, Encoding encoding,
                              Code* codes) {
  const std::int64_t i = thread_index();
  if (i >= layout.grid.size()) return;
  const auto [x, y, z] = position_of(i, layout.grid);
  codes[i] =
      x < layout.grid.nx ? (labels[layout.given(x, y, z)] + encoding.first) * encoding.spacing : 0;
}

/// The labels on the device, in `layout`. The padding is 0.
template <class Code>
ladder::DeviceBuffer<Code> device_labels(const Args& shapes, const Layout& layout,
                                         Encoding encoding = {}) {
  const ladder::DeviceBuffer<std::uint8_t> given(
      ladder::View<const std::uint8_t>{shapes.labels, shapes.grid.size()});
  ladder::DeviceBuffer<Code> codes(layout.grid.size());
  encode_labels<<<ladder::blocks_for(codes.size(), kFlatBlock), kFlatBlock>>>(
      given.data(), layout, encoding, codes.data());
  ladder::check(cudaGetLastError());
  ladder::check(cudaStreamSynchronize(nullptr));
  return codes;
}

}  // namespace bioheat
