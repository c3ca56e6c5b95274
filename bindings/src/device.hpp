// All of the library that touches CUDA. Without nvcc, no Device can be opened.
#pragma once

#include <cstddef>
#include <memory>

#include "ladder/variant.hpp"

struct CUctx_st;

namespace ladder::library {

#ifdef LADDER_WITH_CUDA
inline constexpr bool kWithCuda = true;
#else
inline constexpr bool kWithCuda = false;
#endif

/// Where a pointer points.
struct Location {
  enum Kind { pageable, pinned, managed, device };

  Kind kind = pageable;
  /// Of the card, for device memory.
  int ordinal = 0;
};

/// Tells pointers apart without starting CUDA in a program that has not done so itself.
class Locator {
 public:
  /// Slow. If CUDA is not loaded by now, this locator will take all memory for the host's.
  Locator();
  Location operator()(const void* pointer) const;

 private:
  bool cuda_is_loaded_ = false;
};

/// A GPU, in the context that was current when it was opened.
class Device {
 public:
  virtual ~Device() = default;

  virtual const Card& card() const = 0;
  virtual int ordinal() const = 0;

  /// Makes the context current, and returns the one to hand to leave(). The rest need it current.
  virtual CUctx_st* enter() const noexcept = 0;
  virtual void leave(CUctx_st* before) const noexcept = 0;

  virtual std::shared_ptr<std::byte> allocate(std::size_t bytes) const = 0;
  /// Between any two kinds of memory.
  virtual void enqueue_copy(void* to, const void* from, std::size_t bytes, Stream stream) const = 0;
  /// For pageable memory, which may be reused as soon as these return.
  virtual void upload(void* to, const void* from, std::size_t bytes, Stream stream) const = 0;
  virtual void download(void* to, const void* from, std::size_t bytes, Stream stream) const = 0;
  virtual void enqueue_fill(View<float> to, float value, Stream stream) const = 0;
  virtual void check_launches() const = 0;
  virtual void wait_for(Stream stream) const = 0;
  virtual bool captures(Stream stream) const = 0;
};

/// The current GPU. Throws NoGpu.
std::shared_ptr<const Device> open_device();

/// Makes a device's context current for a scope, if there is a device.
class ContextGuard {
 public:
  explicit ContextGuard(const Device* device)
      : device_(device), before_(device == nullptr ? nullptr : device->enter()) {}
  ~ContextGuard() {
    if (device_ != nullptr) device_->leave(before_);
  }
  ContextGuard(const ContextGuard&) = delete;
  ContextGuard& operator=(const ContextGuard&) = delete;

 private:
  const Device* device_;
  CUctx_st* before_;
};

}  // namespace ladder::library
