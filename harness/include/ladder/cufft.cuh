// Checked calls and an owned plan for cuFFT. Link CUDA::cufft.
#pragma once

#include <cufft.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "ladder/cuda.cuh"
#include "ladder/errors.hpp"

namespace ladder {

inline void check(cufftResult result) {
  if (result == CUFFT_SUCCESS) return;
  if (result == CUFFT_ALLOC_FAILED) throw Unsupported("cuFFT is out of device memory");
  throw std::runtime_error("cuFFT failed with status " + std::to_string(result));
}

/// A plan for `batch` contiguous transforms, with the slowest of their `extents` first.
class FftPlan {
 public:
  FftPlan(std::vector<long long> extents, cufftType type, long long batch = 1) {
    std::size_t bytes = 0;
    // Our own allocation says how much it needed when it fails.
    check(cufftSetAutoAllocation(handle_->id, 0));
    check(cufftMakePlanMany64(handle_->id, static_cast<int>(extents.size()), extents.data(),
                              nullptr, 1, 0, nullptr, 1, 0, type, batch, &bytes));
    work_area_ = DeviceBuffer<std::byte>(std::max<std::int64_t>(1, bytes));
    check(cufftSetWorkArea(handle_->id, work_area_.data()));
  }

  /// The handle, set to run on `stream`.
  cufftHandle on(Stream stream) const {
    check(cufftSetStream(handle_->id, stream));
    return handle_->id;
  }

 private:
  /// cuFFT's handle is an int, which a unique_ptr cannot hold.
  struct Handle {
    Handle() { check(cufftCreate(&id)); }
    ~Handle() { cufftDestroy(id); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    cufftHandle id = 0;
  };

  std::unique_ptr<Handle> handle_ = std::make_unique<Handle>();
  DeviceBuffer<std::byte> work_area_;
};

}  // namespace ladder
