// Halo exchange between running blocks, through L2, with no fence and no separate flag.
//
// Each word has a sequence bit as its lowest, which costs less than the rounding of a step. The
// exchange is double-buffered, and a thread is never more than a step ahead of its neighbours. So a
// slot holds either the step awaited or the one two before it, and that bit tells which.
#pragma once

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

inline constexpr int kSequencePeriod = 4;

/// The buffers start as zeros, so the first two steps have a 1.
__device__ inline unsigned sequence_bit(int step) { return ~step >> 1 & 1; }

template <int kValues>
struct HaloMessage {
  static_assert(kValues == 1 || kValues == kQuad);

  unsigned words[kValues];

  __device__ static HaloMessage pack(const float* values, int step) {
    HaloMessage message;
    for (int i = 0; i < kValues; ++i) {
      message.words[i] = (__float_as_uint(values[i]) & ~1U) | sequence_bit(step);
    }
    return message;
  }

  __device__ float operator[](int i) const { return __uint_as_float(words[i]); }

  /// 1 unless every word is of `step`.
  __device__ unsigned stale(int step) const {
    unsigned wrong = 0;
    for (const unsigned word : words) wrong |= word ^ sequence_bit(step);
    return wrong & 1;
  }

  // cuda::atomic_ref has no vectors.
  __device__ void send(unsigned* slot) const {
    if constexpr (kValues == 1) {
      asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(slot), "r"(words[0]));
    } else {
      asm volatile("st.relaxed.gpu.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(slot),
                   "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
    }
  }

  __device__ void receive(const unsigned* slot) {
    if constexpr (kValues == 1) {
      asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(words[0]) : "l"(slot));
    } else {
      asm volatile("ld.relaxed.gpu.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                   : "l"(slot));
    }
  }
};

}  // namespace bioheat
