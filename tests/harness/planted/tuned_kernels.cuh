#pragma once

#include <cstdint>
#include <cub/block/block_load.cuh>

#include "tuned.hpp"

namespace tuned {

enum Fault { kSlow, kNone, kDrops, kIllegal, kEndless, kNoCompile, kTooLarge };

template <class T, int kFault>
__global__ void twice(Args args) {
  static_assert(kFault != kNoCompile, "planted");
  extern __shared__ volatile float shared[];
  float value[1];
  const std::int64_t first = blockIdx.x * 128;
  cub::BlockLoad<float, 128, 1>().Load(args.x.data + first, value, args.x.size - first, 0.0F);
  shared[threadIdx.x] = T(value[0]);
  // The right settings dawdle, so that any other would win if it could.
  const long long cycles = kFault == kSlow ? 100'000 : kFault == kNone ? 20'000 : 0;
  for (const long long start = clock64(); kFault == kEndless || clock64() - start < cycles;)
    shared[128] = 0;
  const std::int64_t i = first + threadIdx.x;
  if (kFault == kIllegal) args.y[i + (std::int64_t{1} << 40)] = 0;
  if (i < args.y.size - (kFault == kDrops)) args.y[i] = FACTOR * shared[threadIdx.x];
}

}  // namespace tuned
