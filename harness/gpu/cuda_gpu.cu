#include <array>
#include <optional>

#include "gpu/ceilings.hpp"
#include "gpu/sensors.hpp"
#include "gpu/stream_read.cuh"
#include "gpu/timers.hpp"

namespace ladder {
namespace {

constexpr int kBlock = 256;

[[maybe_unused]] __global__ void ladder_timeline_mark() {}

__global__ void stall(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

__global__ void add_digest(const unsigned char* data, std::size_t bytes, unsigned long long* sum) {
  const std::size_t first = std::size_t{blockIdx.x} * kBlock + threadIdx.x, words = bytes / 8;
  unsigned long long mine = 0;
#pragma unroll 4
  for (std::size_t i = first; i < words; i += std::size_t{gridDim.x} * kBlock) {
    mine += digest_term(reinterpret_cast<const std::uint64_t*>(data)[i], i);
  }
  if (const std::size_t i = 8 * words + first; i < bytes) mine += digest_term(data[i], i);
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_xor_sync(kFullWarp, mine, distance);
  }
  if (threadIdx.x % kWarpSize == 0) atomicAdd(sum, mine);
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

class CudaGpu : public Gpu {
 public:
  Bytes allocate(std::size_t bytes) override {
    return {static_cast<std::byte*>(allocate_device_bytes(bytes)), cudaFree};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, service_.get()));
    check(cudaStreamSynchronize(service_.get()));
  }

  void fill(void* to, std::byte value, std::size_t bytes) override {
    check(cudaMemsetAsync(to, static_cast<int>(value), bytes, service_.get()));
    check(cudaStreamSynchronize(service_.get()));
  }

  std::uint64_t digest(const void* from, std::size_t bytes) override {
    std::uint64_t sum = 0;
    fill(sum_.data(), std::byte{0}, sizeof sum);
    const unsigned blocks =
        std::min<unsigned>(blocks_for(bytes, 64 * kBlock), 8 * card_.multiprocessors);
    add_digest<<<blocks, kBlock, 0, service_.get()>>>(static_cast<const unsigned char*>(from),
                                                      bytes, sum_.data());
    check(cudaGetLastError());
    copy(&sum, sum_.data(), sizeof sum);
    return sum;
  }

  const Card& card() const override { return card_; }
  std::string driver() override { return sensors().driver_version(); }
  std::string toolkit() const override { return version_text(CUDART_VERSION); }
  SensorReading read_sensors() override { return sensors().read(); }
  Ceilings measure_ceilings() override { return measure_card_ceilings(*this); }
  Stream stream() const override { return stream_.get(); }

  std::size_t free_bytes() override {
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void synchronize() override {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  void enqueue_copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  }

  void enqueue_stall() override {
    stall<<<1, 1, 0, stream()>>>(20'000'000);
    check(cudaGetLastError());
  }

  void flush_cache() override {
    if (evictor_.size() == 0) {
      evictor_ =
          DeviceBuffer<std::byte>(ceil_div(3 * card_.l2_bytes, kReadTileBytes) * kReadTileBytes);
      fill(evictor_.data(), std::byte{1}, evictor_.bytes());
    }
    enqueue_read(evictor_.data(), evictor_.bytes(), reinterpret_cast<unsigned*>(sum_.data()),
                 stream());
    synchronize();
  }

  std::unique_ptr<DeviceTimer> start_device_timer() override {
#ifdef LADDER_CUPTI
    const auto mark = [this] {
      synchronize();
      ladder_timeline_mark<<<1, 1, 0, stream()>>>();
      synchronize();
    };
    if (auto timer = start_cupti_timer(mark)) return timer;
#endif
    return start_event_timer(stream());
  }

 private:
  const Sensors& sensors() {
    if (!sensors_) {
      std::array<char, 32> bus{};
      check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), 0));
      sensors_.emplace(bus.data());
    }
    return *sensors_;
  }

  Card card_ = current_card();
  /// Blocking, so that a variant that uses the default stream is still ordered after the uploads.
  OwnedStream stream_ = make_stream(cudaStreamDefault);
  /// For the harness's own work, which must not wait for a variant's.
  OwnedStream service_ = make_stream();
  DeviceBuffer<unsigned long long> sum_{1};
  DeviceBuffer<std::byte> evictor_;
  std::optional<Sensors> sensors_;
};

}  // namespace

std::unique_ptr<Gpu> open_gpu() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Unsupported("there is no NVIDIA driver");
  cudaFuncAttributes attributes;  // Asking for them also shows whether the card can run our code.
  if (const cudaError_t status = cudaFuncGetAttributes(&attributes, stall); status != cudaSuccess) {
    throw Unsupported(cudaGetErrorString(status));
  }
  return std::make_unique<CudaGpu>();
}

}  // namespace ladder
