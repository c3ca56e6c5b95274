// The fit kernels of 02_naive.cu, for the steps that do not fuse the fit into their search.
#pragma once

#include "ladder/kernel_tools.cuh"
#include "problems/peak/peak.hpp"

namespace peak {

using ladder::kWarpSize;
using ladder::thread_index;

/// Fits the maxima that `index` gives. Every variant does this when there is nothing to search.
Launcher fit_given();

/// Fits the best of each plane's `per_plane` candidates.
void fit_candidates(const Args& args, const Candidate* candidates, int per_plane, Stream stream);

/// A launcher of `search(args, candidates, stream)`, which leaves `per_plane` candidates for each
/// plane, followed by the fit.
template <class Search>
Launcher search_then_fit(const Args& shapes, Search search, int per_plane = 1) {
  if (shapes.given) return fit_given();
  return
      [search, per_plane, candidates = ladder::DeviceBuffer<Candidate>(shapes.count * per_plane)](
          const Args& args, Stream stream) {
        search(args, candidates.data(), stream);
        fit_candidates(args, candidates.data(), per_plane, stream);
      };
}

}  // namespace peak
