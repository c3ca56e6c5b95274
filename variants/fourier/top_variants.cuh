// The variants that `best` picks from.
#pragma once

#include "variants/fourier/nufft/plan.hpp"

namespace fourier {

/// The NUFFT in double. It serves any tolerance.
Launcher nufft_atomics(const Args& shapes, const ladder::Setup& setup);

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
};

/// The NUFFT in float, spreading on tensor cores. Throws Unsupported for a tolerance that
/// it cannot serve. Atoms that turn out to need more accuracy are passed on to nufft_atomics.
Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const TensorOptions& options);

}  // namespace fourier
