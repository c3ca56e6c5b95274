// The variants that `best` picks from.
#pragma once

#include "variants/fourier/parts/nufft/plan.hpp"
#include "variants/fourier/parts/product/axis_plan.hpp"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

/// These three work in double, and serve any tolerance.
Launcher tensor_product(const Args& shapes, const ladder::Setup& setup, const Tiling& tiling);
Launcher nufft_atomics(const Args& shapes, const ladder::Setup& setup);
Launcher sorted_double(const Args& shapes, const ladder::Setup& setup);

/// The NUFFT along one axis and the direct sum along the others. Its plan holds for any atoms.
Launcher one_axis(const Args& shapes, const ladder::Setup& setup, const AxisPlan& plan);

/// The steps of the ladder switch these on one by one.
struct TensorOptions {
  bool gather = true;
  bool pruned_fft = true;
  bool staged_sort = true;
  bool graph = true;
  bool chained = true;
  /// Bins with more atoms than this are scattered, and the others gathered. 0 picks by shape.
  int crowd = 0;
  /// The bins that one warp gathers. 0 picks by shape.
  int stretch = 0;
  /// The most atoms that one block scatters at a time. 0 picks by shape.
  int piece_size = 0;
};

/// The NUFFT in float, spreading on tensor cores. Throws Unsupported for a tolerance that
/// it cannot serve. Atoms that turn out to need more accuracy are done again in double.
Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const TensorOptions& options);

}  // namespace fourier
