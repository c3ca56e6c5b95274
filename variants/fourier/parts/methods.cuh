// The choice among the top variants, by their estimated times.
#pragma once

#include <functional>
#include <vector>

#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {

/// One way to do the sums.
struct Method {
  double microseconds;
  std::function<Launcher()> prepare;
};

/// Those that meet the tolerance wherever the atoms are. They refer to `shapes` and `setup`.
std::vector<Method> methods_in_double(const Args& shapes, const ladder::Setup& setup);

/// Prepares the quickest that does not refuse. If all do, it passes on the first refusal.
Launcher quickest(std::vector<Method> methods);

}  // namespace fourier
