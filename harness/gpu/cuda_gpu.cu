#include <array>
#include <optional>
#include <utility>

#include "gpu/ceilings.hpp"
#include "gpu/check_kernels.hpp"
#include "gpu/cupti_tracer.hpp"
#include "gpu/device_settings.hpp"
#include "gpu/sensors.hpp"
#include "gpu/staging.hpp"
#include "gpu/stream_read.cuh"
#include "gpu/tensor_ceilings.hpp"

namespace ladder {
namespace {

__global__ void ladder_timeline_mark() {}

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

  void upload(std::byte* to, const std::byte* from, std::size_t bytes) override {
    staging_.upload(to, from, bytes, service_.get());
    check(cudaStreamSynchronize(service_.get()));
  }

  void download(std::byte* to, const std::byte* from, std::size_t bytes) override {
    staging_.download(to, from, bytes, service_.get());
    check(cudaStreamSynchronize(service_.get()));
  }

  void fill(void* to, std::byte value, std::size_t bytes) override {
    check(cudaMemsetAsync(to, static_cast<int>(value), bytes, service_.get()));
    check(cudaStreamSynchronize(service_.get()));
  }

  std::uint64_t digest(const void* from, std::size_t bytes) override {
    return reduced(std::uint64_t{0}, [&](std::uint64_t* sum) {
      enqueue_digest(from, bytes, sum, card_, service_.get());
    });
  }

  Deviation deviation(const ArrayPair& arrays) override {
    return reduced(Deviation{}, [&](Deviation* worst) {
      enqueue_deviation(arrays, worst, card_, service_.get());
    });
  }

  const Card& card() const override { return card_; }
  std::string driver() override { return sensors().driver_version(); }
  std::string toolkit() const override { return version_text(CUDART_VERSION); }
  SensorReading read_sensors() override { return sensors().read(); }
  std::optional<double> read_energy() override { return sensors().joules(); }
  bool is_shared() override { return sensors().is_shared(); }
  Ceilings measure_ceilings() override { return measure_card_ceilings(*this); }
  double measure_tensor_ceiling(FlopsField unit) override {
    return ladder::measure_tensor_ceiling(*this, unit);
  }
  Stream stream() const override { return stream_.get(); }

  std::size_t free_bytes() override {
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void synchronize() override {
    const cudaError_t launch = cudaGetLastError();
    check(cudaDeviceSynchronize());
    if (std::exchange(jumps_queue_, false)) set_priority(stream(), Priority::usual);
    if (launch != cudaSuccess) throw LaunchError(cudaGetErrorString(launch));
  }

  void enqueue_copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  }

  void stall(Stall kind) override {
    if (kind == Stall::own_stream) return enqueue_stall(stream());
    set_priority(stream(), Priority::highest);
    jumps_queue_ = true;
    enqueue_stall_of_whole_card(card_, stalling_.get());
  }

  void release_cache_lines() override {
    if (card_.capability >= 80) release_persisting_lines();
  }

  void flush_cache() override {
    release_cache_lines();
    if (evictor_.size() == 0) {
      evictor_ =
          DeviceBuffer<std::byte>(ceil_div(3 * card_.l2_bytes, kReadTileBytes) * kReadTileBytes);
      fill(evictor_.data(), std::byte{1}, evictor_.bytes());
    }
    enqueue_read(evictor_.data(), evictor_.bytes(), reinterpret_cast<unsigned*>(result_.data()),
                 stream());
    synchronize();
  }

  std::function<void()> save_settings() override {
    return save_device_settings(stream(), service_.get());
  }

  std::unique_ptr<Tracer> start_tracer() override {
    return start_cupti_tracer([this] {
      synchronize();
      ladder_timeline_mark<<<1, 1, 0, stream()>>>();
      synchronize();
    });
  }

 private:
  /// What a kernel in the service stream leaves in a value that starts as `value`.
  template <class T, class Enqueue>
  T reduced(T value, const Enqueue& enqueue) {
    static_assert(sizeof value <= sizeof(Deviation));
    auto* const on_card = reinterpret_cast<T*>(result_.data());
    check(cudaMemcpyAsync(on_card, &value, sizeof value, cudaMemcpyDefault, service_.get()));
    enqueue(on_card);
    copy(&value, on_card, sizeof value);
    return value;
  }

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
  OwnedStream stalling_ = make_stream();
  bool jumps_queue_ = false;
  DeviceBuffer<Deviation> result_{1};
  DeviceBuffer<std::byte> evictor_;
  PinnedStaging staging_;
  std::optional<Sensors> sensors_;
};

}  // namespace

std::unique_ptr<Gpu> open_gpu() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Unsupported("there is no NVIDIA driver");
  cudaFuncAttributes attributes;  // Asking for them also shows whether the card can run our code.
  if (const cudaError_t status = cudaFuncGetAttributes(&attributes, ladder_timeline_mark);
      status != cudaSuccess) {
    throw Unsupported(cudaGetErrorString(status));
  }
  return std::make_unique<CudaGpu>();
}

}  // namespace ladder
