// The most that this card can read, write, copy and compute, and the least that a launch costs.
#include <cuda_fp16.h>

#include <algorithm>
#include <vector>

#include "gpu/ceilings.hpp"
#include "gpu/peak_rate.hpp"
#include "gpu/stream_read.cuh"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

constexpr int kBlock = 256;
constexpr int kChains = 8;
constexpr int kChainLength = 8192;

/// Values that vary as real data does: constant ones draw less power and can move faster.
__global__ void write_everything(ulonglong2* data) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * kBlock + threadIdx.x;
  data[i] = {i * kGoldenRatio, ~i * kGoldenRatio};
}

__global__ void copy_everything(const uint4* from, uint4* to) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * kBlock + threadIdx.x;
  to[i] = from[i];
}

template <class Real>
__global__ void multiply_add(Real factor, unsigned* sink) {
  Real chains[kChains];
  for (int c = 0; c < kChains; ++c) chains[c] = threadIdx.x + c;
#pragma unroll 64
  for (int i = 0; i < kChainLength; ++i) {
#pragma unroll
    for (Real& chain : chains) chain = fma(chain, factor, Real{0.5});
  }
  Real sum = 0;
  for (const Real chain : chains) sum += chain;
  if (sum < 0) *sink = 1;
}

__global__ void multiply_add_halves(float factor, unsigned* sink) {
  // Two equal halves would compile to a form that only one of the two pipes can run.
  const __half2 factors = __floats2half2_rn(factor, factor / 2), addends = __float2half2_rn(0.5F);
  __half2 chains[kChains];
  for (int c = 0; c < kChains; ++c) chains[c] = __float2half2_rn(threadIdx.x + c);
#pragma unroll 64
  for (int i = 0; i < kChainLength; ++i) {
#pragma unroll
    for (__half2& chain : chains) chain = __hfma2(chain, factors, addends);
  }
  float sum = 0;
  for (const __half2 chain : chains) sum += __low2float(chain) + __high2float(chain);
  if (sum < 0) *sink = 1;
}

__global__ void raise_flag(volatile int* flag, int value) {
  if (flag != nullptr) *flag = value;
}

template <class Launch>
double median_latency_us(const Launch& launch) {
  std::vector<double> times;
  for (int run = 1; run <= 500; ++run) {
    const Stopwatch stopwatch;
    launch(run);
    times.push_back(stopwatch.microseconds());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void measure_memory(Gpu& gpu, unsigned* sink, Ceilings& ceilings) {
  const Stream stream = gpu.stream();
  const std::size_t bytes =
      std::min(std::size_t{4} << 30, gpu.free_bytes() / 4) / kReadTileBytes * kReadTileBytes;
  const DeviceBuffer<uint4> from(bytes / sizeof(uint4)), to(from.size());
  const unsigned blocks = blocks_for(from.size(), kBlock);

  ceilings.write = peak_rate(bytes, gpu, [&] {
    write_everything<<<blocks, kBlock, 0, stream>>>(reinterpret_cast<ulonglong2*>(from.data()));
  });
  ceilings.read = peak_rate(bytes, gpu, [&] { enqueue_read(from.data(), bytes, sink, stream); });
  const double by_kernel = peak_rate(2.0 * bytes, gpu, [&] {
    copy_everything<<<blocks, kBlock, 0, stream>>>(from.data(), to.data());
  });
  const double by_driver =
      peak_rate(2.0 * bytes, gpu, [&] { gpu.enqueue_copy(to.data(), from.data(), bytes); });
  ceilings.copy = std::max(by_kernel, by_driver);

  const std::size_t pinned_bytes = std::min(bytes, std::size_t{64} << 20);
  const PinnedBuffer<std::byte> pinned(pinned_bytes);
  ceilings.upload = peak_rate(pinned_bytes, gpu,
                              [&] { gpu.enqueue_copy(to.data(), pinned.data(), pinned_bytes); });
}

template <class Real>
double measure_arithmetic(Gpu& gpu, void (*kernel)(Real, unsigned*), int lanes, unsigned* sink) {
  const int blocks = 32 * gpu.card().multiprocessors;
  return peak_rate(2.0 * lanes * blocks * kBlock * kChains * kChainLength, gpu,
                   [&] { kernel<<<blocks, kBlock, 0, gpu.stream()>>>(Real{0.999}, sink); });
}

void measure_launches(Gpu& gpu, Ceilings& ceilings) {
  ceilings.launch_sync_us = median_latency_us([&](int) {
    raise_flag<<<1, 1, 0, gpu.stream()>>>(nullptr, 0);
    gpu.synchronize();
  });
  const PinnedBuffer<int> mapped(1);
  volatile int* const flag = mapped.data();
  *flag = 0;
  ceilings.launch_poll_us = median_latency_us([&](int run) {
    raise_flag<<<1, 1, 0, gpu.stream()>>>(flag, run);
    check(cudaGetLastError());
    while (*flag != run) continue;
  });
  gpu.synchronize();
}

}  // namespace

Ceilings measure_card_ceilings(Gpu& gpu) {
  const DeviceBuffer<unsigned> sink(1);
  Ceilings ceilings;
  measure_memory(gpu, sink.data(), ceilings);
  ceilings.flops = {.fp32 = measure_arithmetic(gpu, multiply_add<float>, 1, sink.data()),
                    .fp64 = measure_arithmetic(gpu, multiply_add<double>, 1, sink.data()),
                    .fp16 = measure_arithmetic(gpu, multiply_add_halves, 2, sink.data())};
  measure_launches(gpu, ceilings);
  return ceilings;
}

}  // namespace ladder
