// Float32 accuracy from half-precision tensor cores: a number is held as a half and the half of
// what that leaves, and a product takes three multiplications.
#pragma once

#include <cuda_fp16.h>

namespace fourier {

/// Two numbers, each high + low.
struct alignas(8) Split {
  __half2 high;
  __half2 low;
};

__device__ inline Split split(float first, float second) {
  const __half2 high = __floats2half2_rn(first, second);
  return {high, __floats2half2_rn(first - __low2float(high), second - __high2float(high))};
}

__device__ inline Split operator*(Split a, Split b) {
  const __half2 high = __hmul2_rn(a.high, b.high);
  const __half2 dropped = __hfma2(a.high, b.high, __hneg2(high));
  return {high, __hfma2(a.low, b.high, __hfma2(a.high, b.low, dropped))};
}

__device__ inline unsigned bits_of(__half2 pair) { return reinterpret_cast<unsigned&>(pair); }

/// Zeroes the numbers whose 16 bits in `mask` are clear.
__device__ inline Split masked(Split pair, unsigned mask) {
  unsigned high = bits_of(pair.high) & mask, low = bits_of(pair.low) & mask;
  return {reinterpret_cast<__half2&>(high), reinterpret_cast<__half2&>(low)};
}

/// A warp adds the product of a 16 x 16 matrix `a` and a 16 x 8 matrix `b` to `sum`, using the
/// given part of each. The fragments are laid out as PTX's mma.m16n8k16 says.
template <__half2 Split::* a_part, __half2 Split::* b_part>
__device__ void multiply_add(const Split (&a)[4], const Split (&b)[2], float (&sum)[4]) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
      : "r"(bits_of(a[0].*a_part)), "r"(bits_of(a[1].*a_part)), "r"(bits_of(a[2].*a_part)),
        "r"(bits_of(a[3].*a_part)), "r"(bits_of(b[0].*b_part)), "r"(bits_of(b[1].*b_part)));
#else
  // Turing takes the product in two halves.
  for (int half = 0; half < 2; ++half) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(bits_of(a[2 * half].*a_part)), "r"(bits_of(a[2 * half + 1].*a_part)),
          "r"(bits_of(b[half].*b_part)));
  }
#endif
}

}  // namespace fourier
