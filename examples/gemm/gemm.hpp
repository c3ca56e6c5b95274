// C = A B, where A is m by k, B is k by n, and all are stored by rows.
#pragma once

#include <ladder/ladder.hpp>
#include <ladder/narrow.hpp>

template <class T>
struct Gemm {
  static constexpr auto problem = "gemm";
  using Element = T;
  const T* a;
  const T* b;
  T* c;
  std::int64_t m, n, k;

  static Gemm bind(const ladder::Call& call) {
    const ladder::Parameters& p = call.parameters;
    return {call.input<T>("a").data, call.input<T>("b").data, call.output<T>("c").data,
            p.integer("m"),          p.integer("n"),          p.integer("k")};
  }
};

using bfloat16 = __nv_bfloat16;

/// A variant's flops, all in one unit of the card.
template <auto kUnit>
ladder::Flops flops_in(const ladder::Parameters& p) {
  ladder::Flops flops;
  flops.*kUnit = 2 * p.real("m") * p.real("n") * p.real("k");
  return flops;
}

inline constexpr auto in_fp32 = flops_in<&ladder::Flops::fp32>;
inline constexpr auto in_tensor_bf16 = flops_in<&ladder::Flops::tensor_bf16>;
