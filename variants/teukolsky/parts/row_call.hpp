// The forum's unit of work: one angle of one step.
#pragma once

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// A kernel takes this by value, so the particle needs no copy of its own.
struct RowCall {
  Constants<double> constants;
  Particle<double> particle;
  double th;
  /// The row's radii are first, first + 1, ... of the grid.
  std::int64_t first;
  std::int64_t count;
};

/// Calls `call(row, destination)` for each row. `args` is in host memory.
template <class Call>
void for_each_row(const Args& args, const Call& call) {
  for (std::int64_t s = 0; s < args.steps; ++s) {
    for (std::int64_t j = 0; j < args.nth; ++j) {
      call(RowCall{args.constants, args.orbit[s], args.th[j], args.first_radius(), args.nr},
           args.row(s, j));
    }
  }
}

}  // namespace teukolsky
