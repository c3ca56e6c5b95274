// Each row of x is shifted and scaled to a mean of 0 and a variance of 1, and then by a weight and
// a bias.
#pragma once

#include <ladder/ladder.hpp>
#include <ladder/narrow.hpp>

inline constexpr float kEpsilon = 1e-5F;

template <class T>
struct LayerNorm {
  static constexpr auto problem = "layernorm";
  using Element = T;
  const T* x;
  const T* weight;
  const T* bias;
  T* y;
  std::int64_t rows, width;

  static LayerNorm bind(const ladder::Call& call) {
    return {call.input<T>("x").data,         call.input<T>("weight").data,
            call.input<T>("bias").data,      call.output<T>("y").data,
            call.parameters.integer("rows"), call.parameters.integer("width")};
  }
};

using BothTypes = ladder::ForTypes<float, __nv_bfloat16>;
