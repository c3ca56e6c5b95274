// The mistakes in the forum's question and its reply, for host and device.
#pragma once

#include "problems/peak/peak.hpp"

namespace peak {

enum class Fault { kNoThreadBound, kBorderUnchecked, kWrongNeighbour };

/// The forum's grid: whole blocks of 32 threads.
inline std::int64_t thread_count(const Args& args) { return 32 * ladder::ceil_div(args.count, 32); }

template <Fault fault>
LADDER_HOST_DEVICE void faulty_fit(const Args& args, std::int64_t p) {
  if (p >= args.count) {
    if (fault == Fault::kNoThreadBound) args.peaks[p] = {};
    return;
  }
  const int at =
      args.given ? given_position(args, p) : scan(args.plane(p), 0, args.plane_size()).at;
  Peak peak = fit(args, p, at);
  if (at != kNowhere && fault != Fault::kNoThreadBound) {
    const float* centre = args.plane(p) + at;
    const bool on_border = (static_cast<int>(peak.flags) & kOnBorder) != 0;
    if (on_border == (fault == Fault::kBorderUnchecked)) {
      const float above = centre[-args.width];
      const float below = centre[fault == Fault::kWrongNeighbour ? 2 - args.width : args.width];
      const int row = at / args.width;
      peak.y = static_cast<float>(row) + (below - above) / (2 * (2 * *centre - above - below));
    }
  }
  args.peaks[p] = peak;
}

}  // namespace peak
