#pragma once

namespace ladder {

/// Floating-point operations, by the unit of the card that does them. A multiply-add is two.
struct Flops {
  double fp32 = 0;
  double fp64 = 0;
  /// On pairs of halves, outside the tensor cores.
  double fp16 = 0;
  double tensor_tf32 = 0;
  double tensor_fp16 = 0;
  double tensor_bf16 = 0;
  double tensor_fp8 = 0;
  double tensor_fp64 = 0;
};

}  // namespace ladder
