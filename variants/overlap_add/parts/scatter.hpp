// The sum as asked: each sample adds a scaled copy of its filter into the output.
#pragma once

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// One pass of the four loops. Passes overlap in x, so each must finish before the next starts.
struct Pass {
  int a, b, c;
  std::int64_t d;
};

#ifdef __CUDACC__
#pragma nv_exec_check_disable  // `visit` is a host function on the host.
#endif
template <class Visit>
LADDER_HOST_DEVICE void for_each_pass(const Sizes& sizes, const Visit& visit) {
  for (int a = 0; a < sizes.A; ++a) {
    for (int b = 0; b < sizes.B; ++b) {
      for (int c = 0; c < sizes.C; ++c) {
        for (std::int64_t d = 0; d < sizes.D; ++d) visit(Pass{a, b, c, d});
      }
    }
  }
}

/// Adds the taps `first`, `first + step`, ... of a pass.
LADDER_HOST_DEVICE inline void add_taps(const Args& args, Pass pass, std::int64_t first,
                                        std::int64_t step) {
  const auto filter = args.filter(pass.a, pass.b, pass.c);
  const Complex sample = args.signal(pass.a, pass.b)[pass.d];
  Complex* x = args.x + pass.c * args.length + args.hop * pass.d;
  for (std::int64_t e = first; e < args.E; e += step) x[e].add_product(filter[e], sample);
}

inline double count_passes(const Sizes& sizes) { return 1.0 * sizes.sources * sizes.C * sizes.D; }

}  // namespace overlap_add
