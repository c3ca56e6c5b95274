// __half, __nv_bfloat16, __nv_fp8_e4m3 and __nv_fp8_e5m2, for host and device code. Without a CUDA
// toolkit they are stand-ins with the same bits, so that a problem and its CPU variants still
// build. Convert with T(x) and float(x), which work on both.
#pragma once

#include "ladder/type.hpp"

#if __has_include(<cuda_fp8.h>)

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#else

#include "ladder/narrow_format.hpp"

namespace ladder {

template <char kKind, class Bits>
class NarrowFloat {
 public:
  NarrowFloat() = default;
  // NOLINTBEGIN(google-explicit-constructor): as CUDA's own
  NarrowFloat(double value) : bits_(NarrowFormat::of(kKind).encode(value)) {}
  operator float() const { return static_cast<float>(NarrowFormat::of(kKind).decode(bits_)); }
  // NOLINTEND(google-explicit-constructor)

 private:
  Bits bits_;
};

}  // namespace ladder

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names
struct __half : ladder::NarrowFloat<'f', std::uint16_t> {
  using NarrowFloat::NarrowFloat;
};
struct __nv_bfloat16 : ladder::NarrowFloat<'E', std::uint16_t> {
  using NarrowFloat::NarrowFloat;
};
struct __nv_fp8_e4m3 : ladder::NarrowFloat<'4', std::uint8_t> {
  using NarrowFloat::NarrowFloat;
};
struct __nv_fp8_e5m2 : ladder::NarrowFloat<'5', std::uint8_t> {
  using NarrowFloat::NarrowFloat;
};

inline __half __float2half(float value) { return value; }
inline float __half2float(__half value) { return value; }
inline __nv_bfloat16 __float2bfloat16(float value) { return value; }
inline float __bfloat162float(__nv_bfloat16 value) { return value; }
// NOLINTEND(bugprone-reserved-identifier)

#endif
