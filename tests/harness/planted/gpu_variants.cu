// Honest and faulty GPU variants. Each fault has a name that starts with "gpu_bad_".
#include <chrono>
#include <thread>

#include "ladder/graph.cuh"
#include "weigh.hpp"

namespace weigh {
namespace {

using ladder::check;
using ladder::DeviceBuffer;
using ladder::Setup;
using ladder::Stream;

constexpr int kBlock = 128;

enum Fault { kNone, kWriteAfter, kChangeInput, kIllegalAddress, kHang, kReadAfter, kRace };

template <Fault fault>
__global__ void compute(Args args) {
  const std::int64_t i = std::int64_t{blockIdx.x} * kBlock + threadIdx.x;
  if (i >= args.x.size) return;
  args.compute(i);
  // Neither of the next two changes the answer, so only a sanitizer can find them.
  if constexpr (fault == kReadAfter) {
    if (args.x[i + 1] == 12345) args.y[i] = 0;
  } else if constexpr (fault == kRace) {
    __shared__ volatile float shared[kBlock];
    shared[threadIdx.x] = args.x[i];
    if (shared[(threadIdx.x + 64) % kBlock] == 12345) args.y[i] = 0;
  } else if (i == 0) {
    if (fault == kWriteAfter) args.y[args.y.size] = 0;
    if (fault == kChangeInput) const_cast<float&>(args.x[0]) += 1;
    if (fault == kIllegalAddress) args.y[std::int64_t{1} << 40] = 0;
    while (fault == kHang && clock64() != -1) continue;
  }
}

template <Fault fault>
void launch(const Args& args, Stream stream) {
  compute<fault><<<ladder::blocks_for(args.x.size, kBlock), kBlock, 0, stream>>>(args);
}

void launch_oversized(const Args& args, Stream stream) {
  compute<kNone><<<1, 4096, 0, stream>>>(args);
}

template <bool kWaits>
Launcher prepare_claiming_done(const Args&, const Setup&) {
  Launcher launcher = [](const Args& args, Stream stream) {
    launch<kNone>(args, stream);
    if (kWaits) check(cudaStreamSynchronize(stream));
  };
  launcher.traits.returns_when_done = true;
  return launcher;
}

Launcher prepare_graph(const Args&, const Setup&) {
  return [graph = ladder::Graph()](const Args& args, Stream stream) mutable {
    graph.launch({args.x.data, args.y.data}, stream, [&](Stream captured) {
      check(cudaMemsetAsync(args.y.data, 0, args.y.size * sizeof(float), captured));
      launch<kNone>(args, captured);
    });
  };
}

Launcher prepare_cache(const Args& shapes, const Setup&) {
  return [cache = DeviceBuffer<float>(shapes.y.size), full = false](const Args& args,
                                                                    Stream stream) mutable {
    launch<kNone>(args, stream);
    check(cudaMemcpyAsync(full ? args.y.data : cache.data(), full ? cache.data() : args.y.data,
                          cache.bytes(), cudaMemcpyDefault, stream));
    full = true;
  };
}

/// Works on host arrays, and sends one of them through the card and back.
Launcher prepare_own_copies(const Args& shapes, const Setup&) {
  return [buffer = DeviceBuffer<float>(shapes.y.size)](const Args& args, Stream) {
    on_cpu(args);
    check(cudaMemcpy(buffer.data(), args.y.data, buffer.bytes(), cudaMemcpyHostToDevice));
    check(cudaMemcpy(args.y.data, buffer.data(), buffer.bytes(), cudaMemcpyDeviceToHost));
  };
}

Launcher prepare_greedy(const Args&, const Setup& setup) {
  return [memory = DeviceBuffer<char>(2 * setup.card.memory_bytes)](const Args&, Stream) {};
}

template <bool kCaches>
Launcher prepare_dawdling(const Args& shapes, const Setup& setup) {
  const Launcher inner = kCaches ? prepare_cache(shapes, setup) : Launcher(launch<kNone>);
  return [inner](const Args& args, Stream stream) {
    std::this_thread::sleep_for(std::chrono::milliseconds(260));
    inner(args, stream);
  };
}

const AddVariant variants[] = {
    {{"gpu_slow"}, prepare_dawdling<false>},
    {{"gpu_slow_cache"}, prepare_dawdling<true>},
    {{"gpu_honest"}, launch<kNone>},
    {{"gpu_waiting"}, prepare_claiming_done<true>},
    {{"gpu_graph"}, prepare_graph},
    {{.name = "gpu_own_copies", .place = ladder::Place::gpu_from_host}, prepare_own_copies},
    {{"gpu_greedy"}, prepare_greedy},
    {{"gpu_unsafe_read"}, launch<kReadAfter>},
    {{"gpu_unsafe_race"}, launch<kRace>},
    {{"gpu_bad_write_after"}, launch<kWriteAfter>},
    {{"gpu_bad_change_input"}, launch<kChangeInput>},
    {{"gpu_bad_address"}, launch<kIllegalAddress>},
    {{"gpu_bad_hang"}, launch<kHang>},
    {{"gpu_bad_launch"}, launch_oversized},
    {{"gpu_bad_claims_done"}, prepare_claiming_done<false>},
    {{"gpu_bad_cache"}, prepare_cache}};

}  // namespace
}  // namespace weigh
