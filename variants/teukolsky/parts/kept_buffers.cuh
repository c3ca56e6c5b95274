// The host side of the variants that keep their buffers and copy each row back.
#pragma once

#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/row_call.hpp"

namespace teukolsky {

/// `launch_row(row, grid, out, stream)` enqueues a kernel that fills `out`. The grid is uploaded
/// once, here.
template <class LaunchRow>
Launcher with_kept_buffers(const Args& shapes, LaunchRow launch_row) {
  Launcher launcher =
      [launch_row = std::move(launch_row), grid = ladder::DeviceBuffer<double>(shapes.r),
       out = ladder::DeviceBuffer<Value>(shapes.nr),
       pinned = ladder::PinnedBuffer<Value>(shapes.nr)](const Args& args, Stream stream) {
        for_each_row(args, [&](const RowCall& row, Value* destination) {
          launch_row(row, grid.data(), out.data(), stream);
          ladder::check(cudaMemcpyAsync(pinned.data(), out.data(), out.bytes(),
                                        cudaMemcpyDeviceToHost, stream));
          ladder::check(cudaStreamSynchronize(stream));
          std::copy_n(pinned.data(), row.count, destination);
        });
      };
  launcher.traits.returns_when_done = true;
  return launcher;
}

/// A thread per radius computes the whole expression, in blocks of `block` threads.
Launcher whole_expression_in_blocks(const Args& shapes, int block);

}  // namespace teukolsky
