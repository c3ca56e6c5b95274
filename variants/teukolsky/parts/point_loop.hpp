// A thread's loop over the points of one step, in either precision.
#pragma once

#include "variants/teukolsky/parts/factors.hpp"

namespace teukolsky {

template <class T>
LADDER_HOST_DEVICE Constants<T> rounded(const Constants<double>& c) {
  return {T(c.M), T(c.a), T(c.nmu), T(c.mm), T(c.E), T(c.lz), T(c.wr), T(c.wt)};
}

template <class T>
LADDER_HOST_DEVICE Particle<T> rounded(const Particle<double>& p) {
  return {T(p.rp),    T(p.tp),      T(p.phip),    T(p.drdt),   T(p.d2rdt2),  T(p.d3rdt3),
          T(p.dthdt), T(p.d2thdt2), T(p.d3thdt3), T(p.dphidt), T(p.d2phidt2)};
}

/// Fills the points start, start + stride, ... of step `s`.
template <class T>
LADDER_HOST_DEVICE void fill_points(const Args& args, const Step<T>& step, std::int64_t s,
                                    std::int64_t start, std::int64_t stride) {
  const Constants<T> given = rounded<T>(args.constants);
  const double* r = &args.r[args.first_radius()];
  for (std::int64_t point = start; point < args.points_per_step(); point += stride) {
    const Complex<T> value =
        source_at(given, step, T(r[point % args.nr]), T(args.th[point / args.nr]));
    args.row(s, 0)[point] = value.template as<double>();
  }
}

}  // namespace teukolsky
