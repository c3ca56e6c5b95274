// What every peak variant shares: its arguments, the order of candidates and the fit.
#pragma once

#include <cmath>
#include <cstdint>

#include "ladder/ladder.hpp"

namespace peak {

using ladder::Stream;

/// One row of the output. The alignment makes it a single store.
struct alignas(16) Peak {
  float x;
  float y;
  float maximum;
  float flags;
};

enum Flag { kOnBorder = 1, kNoFit = 2, kAllNan = 4, kBadIndex = 8, kFellBack = 16 };

struct Args {
  static constexpr auto problem = "peak";

  ladder::View<const float> planes;
  ladder::View<const std::int64_t> index;
  Peak* peaks;
  std::int64_t count;
  int height;
  int width;
  bool gaussian;
  /// The maxima are known, so there is nothing to search for.
  bool given;

  LADDER_HOST_DEVICE int plane_size() const { return height * width; }
  LADDER_HOST_DEVICE const float* plane(std::int64_t p) const { return &planes[p * plane_size()]; }

  static Args bind(const ladder::Call& call) {
    return {.planes = call.input<float>("planes"),
            .index = call.input<std::int64_t>("index"),
            .peaks = reinterpret_cast<Peak*>(call.output<float>("peaks").data),
            .count = call.parameters.integer("n"),
            .height = static_cast<int>(call.parameters.integer("h")),
            .width = static_cast<int>(call.parameters.integer("w")),
            .gaussian = call.parameters.text("fit") == "gaussian",
            .given = call.has("index")};
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

/// Positions within a plane are ints, with room for a loop to step past the end.
inline constexpr std::int64_t kMaxPlaneSize = 1 << 30;
inline constexpr int kNowhere = INT32_MAX;

/// The best element seen so far. Start from Candidate::none().
struct alignas(8) Candidate {
  float value;
  int at;

  LADDER_HOST_DEVICE static Candidate none() { return {NAN, kNowhere}; }

  /// Offer elements in rising order of position: then the first of equals stays.
  LADDER_HOST_DEVICE void offer(float next, int position) {
    // "Not at most" holds against the initial NaN too, so that -inf can win.
    if (!(next <= value) && !std::isnan(next)) *this = {next, position};
  }

  /// Takes in a candidate from any part of the plane.
  LADDER_HOST_DEVICE void merge(Candidate other) {
    if (other.value > value || (!(other.value < value) && other.at < at)) *this = other;
  }
};

/// The best of the elements first, first + stride, ... before `end`.
LADDER_HOST_DEVICE inline Candidate scan(const float* plane, int first, int end, int stride = 1) {
  Candidate best = Candidate::none();
  for (int i = first; i < end; i += stride) best.offer(plane[i], i);
  return best;
}

/// A maximum's place and neighbours along one axis. On a border they repeat the maximum.
struct Axis {
  int position;
  bool on_border;
  float before;
  float after;
};

LADDER_HOST_DEVICE inline Axis read_axis(const float* centre, int position, int length,
                                         int stride) {
  const bool on_border = position == 0 || position == length - 1;
  const int step = on_border ? 0 : stride;
  return {position, on_border, centre[-step], centre[step]};
}

/// Out of line: its code is long, and a cold kernel waits for every stretch that it jumps over.
LADDER_HOST_DEVICE __attribute__((noinline)) inline double log_ratio(double value, double centre) {
  return std::log(value / centre);
}

/// The sub-pixel position along one axis. A handful of operations a plane cost little in double,
/// and differences of floats can neither overflow nor cancel there.
LADDER_HOST_DEVICE inline float fit_axis(Axis axis, float centre, bool gaussian, int& flags) {
  double left = double{axis.before} - centre, right = double{axis.after} - centre;
  const bool is_positive = axis.before > 0 && centre > 0 && axis.after > 0;
  if (gaussian && is_positive) {
    left = log_ratio(axis.before, centre);
    right = log_ratio(axis.after, centre);
  }
  const double curvature = -(left + right);
  const bool fits = std::isfinite(curvature) && curvature > 0;
  if (!fits) flags |= axis.on_border ? kOnBorder : kNoFit;
  if (fits && gaussian && !is_positive) flags |= kFellBack;
  return static_cast<float>(axis.position + (fits ? (right - left) / (2 * curvature) : 0));
}

/// The peak of `plane`, whose maximum is at the flat position `at`.
LADDER_HOST_DEVICE inline Peak fit(const Args& args, const float* plane, int at) {
  if (at == kNowhere) return {NAN, NAN, NAN, kAllNan};
  // All five values are read before any is used, so that they share one wait.
  const float* centre = plane + at;
  const float maximum = *centre;
  const Axis across = read_axis(centre, at % args.width, args.width, 1);
  const Axis down = read_axis(centre, at / args.width, args.height, args.width);
  int flags = 0;
  const float x = fit_axis(across, maximum, args.gaussian, flags);
  const float y = fit_axis(down, maximum, args.gaussian, flags);
  return {x, y, maximum, static_cast<float>(flags)};
}

LADDER_HOST_DEVICE inline Peak fit(const Args& args, std::int64_t p, int at) {
  return fit(args, args.plane(p), at);
}

/// The position that `index` gives for plane `p`, or kNowhere if the plane is all NaN.
LADDER_HOST_DEVICE inline int given_position(const Args& args, std::int64_t p) {
  const int at = static_cast<int>(args.index[p]);
  const float* plane = args.plane(p);
  const bool all_nan = std::isnan(plane[at]) && scan(plane, 0, args.plane_size()).at == kNowhere;
  return all_nan ? kNowhere : at;
}

}  // namespace peak
