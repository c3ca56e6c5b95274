// What is left of `host_step` is a copy and a synchronisation, each a trip through the driver. The
// kernel stores straight into mapped host memory, then raises a flag that the host polls. Watch: in
// Nsight Systems, one API call a row.
#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/factors.hpp"
#include "variants/teukolsky/parts/hoisted_row.hpp"

namespace teukolsky {
namespace {

/// Calls are numbered, so that the flags never need clearing.
using CallNumber = std::uint64_t;

__global__ void finish_row_and_signal(HoistedRow row, Value* out, volatile CallNumber* flags,
                                      CallNumber call) {
  const std::int64_t i = thread_index();
  if (i < row.count) out[i] = row.at(i);
  __threadfence_system();  // The values must reach the host before the flag does.
  __syncthreads();
  if (threadIdx.x == 0) flags[blockIdx.x] = call;
}

/// A kernel that has failed raises no flag, so a long wait asks the driver.
void await(const volatile CallNumber& flag, CallNumber call, Stream stream) {
  constexpr std::uint64_t kPollsPerQuery = 1 << 18;
  for (std::uint64_t polls = 1; flag != call; ++polls) {
    if (polls % kPollsPerQuery != 0) continue;
    const cudaError_t status = cudaStreamQuery(stream);
    if (status == cudaErrorNotReady) {
      cudaGetLastError();  // Not a failure, so it must not be reported later.
      continue;
    }
    ladder::check(status);
    if (flag != call) throw std::runtime_error("the kernel ended without raising its flag");
  }
  std::atomic_thread_fence(std::memory_order_acquire);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  const unsigned blocks = ladder::blocks_for(shapes.nr, kBlock);
  ladder::PinnedBuffer<CallNumber> cleared(blocks);
  std::fill_n(cleared.data(), blocks, CallNumber{0});

  Launcher launcher = [blocks, flags = std::move(cleared), call = CallNumber{0},
                       grid = ladder::DeviceBuffer<double>(shapes.r),
                       radial = ladder::DeviceBuffer<Value>(radial_table(shapes)),
                       out = ladder::PinnedBuffer<Value>(shapes.nr)](const Args& args,
                                                                     Stream stream) mutable {
    for_each_row(args, [&](const RowCall& row, Value* destination) {
      ++call;
      finish_row_and_signal<<<blocks, kBlock, 0, stream>>>(hoist(row, grid.data(), radial.data()),
                                                           out.data(), flags.data(), call);
      ladder::check(cudaGetLastError());
      for (unsigned block = 0; block < blocks; ++block) await(flags.data()[block], call, stream);
      std::copy_n(out.data(), row.count, destination);
    });
  };
  launcher.traits.returns_when_done = true;
  return launcher;
}

const AddVariant variant({.name = "mapped_poll",
                          .parent = "host_step",
                          .change = "stores go to mapped memory, and the host polls a flag",
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"07_host_step.cu", "parts/row_call.hpp", "parts/factors.hpp",
                                      "parts/hoisted_row.hpp"}},
                         prepare);

}  // namespace
}  // namespace teukolsky
