#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define LADDER_HOST_DEVICE __host__ __device__
#else
#define LADDER_HOST_DEVICE
#endif

namespace ladder {

/// A flat, typed window on an array in host or device memory. Kernels take it by value.
template <class T>
struct View {
  T* data = nullptr;
  std::int64_t size = 0;

  LADDER_HOST_DEVICE T& operator[](std::int64_t i) const { return data[i]; }
  LADDER_HOST_DEVICE T* begin() const { return data; }
  LADDER_HOST_DEVICE T* end() const { return data + size; }
};

LADDER_HOST_DEVICE constexpr std::int64_t ceil_div(std::int64_t count, std::int64_t step) {
  return (count + step - 1) / step;
}

}  // namespace ladder
