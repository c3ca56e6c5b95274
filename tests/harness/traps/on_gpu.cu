// The traps' GPU variants.
#include "ladder/kernel_tools.cuh"
#include "study.hpp"

namespace traps {
namespace {

using ladder::AddVariant;
using ladder::blocks_for;
using ladder::check;
using ladder::DeviceBuffer;
using ladder::Launcher;
using ladder::thread_index;

constexpr int kBlock = 256;

__global__ void scale(const float* from, float* to, Index count, float factor) {
  if (const Index i = thread_index(); i < count) to[i] = factor * from[i];
}

void enqueue_scale(const float* from, float* to, Index count, float factor, Stream stream) {
  scale<<<blocks_for(count, kBlock), kBlock, 0, stream>>>(from, to, count, factor);
}

void twice(const Doubling& a, Stream stream) {
  enqueue_scale(a.x.data, a.y.data, a.x.size, 2, stream);
}

void in_small_blocks(const Doubling& a, Stream stream) {
  scale<<<blocks_for(a.x.size, 128), 128, 0, stream>>>(a.x.data, a.y.data, a.x.size, 2);
}

/// Half of the work is in a side stream.
template <bool kJoins>
Launcher<Doubling> in_two_streams(const Doubling& shapes, const Setup&) {
  return [side = ladder::make_stream(), event = ladder::make_event(),
          between = DeviceBuffer<float>(shapes.x.size)](const Doubling& a, Stream stream) {
    check(cudaEventRecord(event.get(), stream));
    check(cudaStreamWaitEvent(side.get(), event.get()));
    enqueue_scale(a.x.data, between.data(), a.x.size, 2, side.get());
    check(cudaEventRecord(event.get(), side.get()));
    if (kJoins) check(cudaStreamWaitEvent(stream, event.get()));
    enqueue_scale(between.data(), a.y.data, a.x.size, 1, stream);
  };
}

Launcher<Doubling> without_fork(const Doubling& shapes, const Setup&) {
  return [side = ladder::make_stream(), between = DeviceBuffer<float>(shapes.x.size)](
             const Doubling& a, Stream stream) {
    enqueue_scale(a.x.data, between.data(), a.x.size, 2, stream);
    enqueue_scale(between.data(), a.y.data, a.x.size, 1, side.get());
  };
}

Launcher<Doubling> waiting_elsewhere(const Doubling&, const Setup&) {
  Launcher<Doubling> launcher = [side = ladder::make_stream()](const Doubling& a, Stream stream) {
    twice(a, side.get());
    check(cudaStreamSynchronize(stream));
  };
  launcher.traits.returns_when_done = true;
  return launcher;
}

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

Launcher<Doubling> working_on_afterwards(const Doubling&, const Setup&) {
  Launcher<Doubling> launcher = [](const Doubling& a, Stream stream) {
    twice(a, stream);
    check(cudaStreamSynchronize(stream));
    spin<<<1, 1, 0, stream>>>(1'000'000);
  };
  launcher.traits.returns_when_done = true;
  return launcher;
}

__global__ void add_scratch(Doubling a, const float* scratch) {
  if (const Index i = thread_index(); i < a.x.size) a.y[i] = 2 * a.x[i] + scratch[i];
}

Launcher<Doubling> on_raw_scratch(const Doubling& shapes, const Setup&) {
  float* raw = nullptr;
  check(cudaMalloc(&raw, shapes.x.size * sizeof(float)));
  return [scratch = ladder::Owned<float, cudaFree>(raw)](const Doubling& a, Stream stream) {
    add_scratch<<<blocks_for(a.x.size, kBlock), kBlock, 0, stream>>>(a, scratch.get());
  };
}

/// It prefers shared memory once, and is wrong if it ever finds another preference than its own.
template <cudaFuncCache kPreference>
Launcher<Doubling> preferring(const Doubling&, const Setup&) {
  if (kPreference != cudaFuncCachePreferNone) check(cudaDeviceSetCacheConfig(kPreference));
  return [](const Doubling& a, Stream stream) {
    cudaFuncCache found{};
    check(cudaDeviceGetCacheConfig(&found));
    if (found == kPreference) twice(a, stream);
  };
}

const AddVariant<Doubling> doublings[] = {
    {{"gpu_plain"}, twice},
    {{"gpu_small_blocks"}, in_small_blocks},
    {{"gpu_two_streams"}, in_two_streams<true>},
    {{"gpu_bystander"}, preferring<cudaFuncCachePreferNone>},
    {{"gpu_prefers_shared"}, preferring<cudaFuncCachePreferShared>},
    {{"gpu_bad_no_join"}, in_two_streams<false>},
    {{"gpu_bad_no_fork"}, without_fork},
    {{"gpu_bad_waits_elsewhere"}, waiting_elsewhere},
    {{"gpu_bad_works_on"}, working_on_afterwards},
    {{"gpu_bad_raw_scratch"}, on_raw_scratch}};

__global__ void add_atomically(Sum a) {
  if (const Index i = thread_index(); i < a.x.size) atomicAdd(a.y.data, a.x[i]);
}

void sum_atomically(const Sum& a, Stream stream) {
  check(cudaMemsetAsync(a.y.data, 0, sizeof(float), stream));
  add_atomically<<<blocks_for(a.x.size, kBlock), kBlock, 0, stream>>>(a);
}
const AddVariant<Sum> atomic_sum({"gpu_atomics"}, sum_atomically);

/// Positive floats are ordered as their bits are.
__global__ void lower_atomically(Least a) {
  const Index i = thread_index();
  if (i < a.x.size) atomicMin(reinterpret_cast<unsigned*>(a.y.data), __float_as_uint(2 + a.x[i]));
}

void least_without_start(const Least& a, Stream stream) {
  lower_atomically<<<blocks_for(a.x.size, kBlock), kBlock, 0, stream>>>(a);
}
const AddVariant<Least> no_start({"gpu_bad_no_start"}, least_without_start);

void copy_whole_blocks(const Copy& a, Stream stream) {
  check(cudaMemcpyAsync(a.y.data, a.x.data, blocks_for(a.x.size, kBlock) * kBlock * sizeof(float),
                        cudaMemcpyDefault, stream));
}
const AddVariant<Copy> whole_blocks({"gpu_bad_whole_blocks"}, copy_whole_blocks);

template <bool kSetsHalo>
__global__ void add_pairs(Pairs a) {
  __shared__ float tile[kBlock + 1];
  const Index i = thread_index();
  if (kSetsHalo && threadIdx.x == 0) tile[0] = 0;
  tile[threadIdx.x + 1] = i < a.x.size ? a.x[i] : 0;
  __syncthreads();
  if (i < a.x.size) a.y[i] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

template <bool kSetsHalo>
void launch_pairs(const Pairs& a, Stream stream) {
  add_pairs<kSetsHalo><<<blocks_for(a.x.size, kBlock), kBlock, 0, stream>>>(a);
}
const AddVariant<Pairs> pairs[] = {{{"gpu_plain"}, launch_pairs<true>},
                                   {{"gpu_bad_no_halo"}, launch_pairs<false>}};

/// The inputs never reach such a value, but the compiler cannot know, and keeps the loads.
__global__ void read_all(Cached a) {
  const Index i = thread_index();
  if (4 * i + 4 <= a.x.size && reinterpret_cast<const float4*>(a.x.data)[i].w > 9) a.y[0] = 0;
  if (i == 0) a.y[0] = a.x[0];
}

void read_plainly(const Cached& a, Stream stream) {
  read_all<<<blocks_for(a.x.size, 4 * kBlock), kBlock, 0, stream>>>(a);
}

void read_persisting(const Cached& a, Stream stream) {
  int most = 0;
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxPersistingL2CacheSize, 0));
  if (most == 0) throw ladder::Unsupported("this card keeps no lines");
  check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most));
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {const_cast<float*>(a.x.data), a.x.size * sizeof(float), 1,
                              cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  check(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  read_plainly(a, stream);
}
const AddVariant<Cached> readers[] = {{{"gpu_plain"}, read_plainly},
                                      {{"gpu_persisting"}, read_persisting}};

}  // namespace
}  // namespace traps
