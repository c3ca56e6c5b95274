// Checked calls and owned resources for variants. It includes none of the standard library's large
// headers, so that a file of kernels compiles quickly.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "ladder/stream.hpp"
#include "ladder/view.hpp"

namespace ladder {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullWarp = 0xffffffff;

/// Throws if a call failed. Ladder itself checks for launch errors after each launch.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

struct Card;
/// The card that this thread's CUDA calls go to.
Card current_card();

/// These two impose `--limit-to`: one lowers an architecture to it, and the other throws past it.
int limited_capability(int capability);
void require_shared_bytes(std::size_t bytes);

/// The architecture that `kernel` was compiled for, as 90 for sm_90. A card can run older code than
/// its own, in which newer instructions are compiled out.
template <class Kernel>
int compiled_capability(Kernel* kernel) {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  return limited_capability(attributes.ptxVersion);
}

/// The blocks that cover `items`, and at least one. Throws Unsupported past the grid's limit.
unsigned blocks_for(std::int64_t items, std::int64_t items_per_block);

/// Throws Unsupported, with the sizes, when the card has no room.
void* allocate_device_bytes(std::size_t bytes);

/// Owns a CUDA handle. A failed release has nowhere to go, and shows in the next checked call.
template <class Pointee, auto release>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Pointee* handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    reset(std::exchange(other.handle_, nullptr));
    return *this;
  }
  ~Owned() { reset(); }  // NOLINT(bugprone-exception-escape): a handle's library is loaded

  void reset(Pointee* handle = nullptr) {
    if (Pointee* const old = std::exchange(handle_, handle)) release(old);
  }
  Pointee* get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  Pointee* handle_ = nullptr;
};

using OwnedStream = Owned<CUstream_st, cudaStreamDestroy>;
using OwnedEvent = Owned<CUevent_st, cudaEventDestroy>;

OwnedStream make_stream(unsigned flags = cudaStreamNonBlocking);
OwnedEvent make_event(unsigned flags = cudaEventDefault);

template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;

  /// The elements start uninitialised.
  explicit DeviceBuffer(std::int64_t size)
      : data_(static_cast<T*>(allocate_device_bytes(size * sizeof(T)))), size_(size) {}

  explicit DeviceBuffer(View<const T> host) : DeviceBuffer(host.size) {
    check(cudaMemcpy(data(), host.data, bytes(), cudaMemcpyHostToDevice));
    check(cudaStreamSynchronize(nullptr));  // A pageable copy may return before it has landed.
  }

  /// From a std::vector, or the like.
  template <class Values, class = typename Values::value_type>
  explicit DeviceBuffer(const Values& host)
      : DeviceBuffer(View<const T>{host.data(), static_cast<std::int64_t>(host.size())}) {}

  T* data() const { return data_.get(); }
  std::int64_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  Owned<T, cudaFree> data_;
  std::int64_t size_ = 0;
};

template <class Values>
DeviceBuffer(const Values&) -> DeviceBuffer<typename Values::value_type>;

/// Page-locked host memory, which kernels can also address directly.
template <class T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(std::int64_t size) {
    void* data = nullptr;
    check(cudaHostAlloc(&data, size * sizeof(T), cudaHostAllocMapped));
    data_.reset(static_cast<T*>(data));
  }

  T* data() const { return data_.get(); }

 private:
  Owned<T, cudaFreeHost> data_;
};

}  // namespace ladder
