// Tiles that take no notice of where rows end. A strip is a few steps by a few angles by all radii.
// The strips' radii are numbered end to end, and a block takes the next few hundred.
#pragma once

#include <algorithm>

#include "variants/teukolsky/parts/factors.hpp"

namespace teukolsky {

inline constexpr int kStripAngles = 4;
inline constexpr int kMaxStripSteps = 8;
inline constexpr int kFlatBlock = 256;

/// What the threads of one strip share.
struct StagedStrip {
  RowTerms<double> terms[kMaxStripSteps][kStripAngles];
  double rp[kMaxStripSteps];
  /// a cos(th).
  double ac[kStripAngles];
};

struct Strips {
  /// Bounds a block's shared memory where rows are very short.
  static constexpr int kMostPerBlock = 28;

  int steps;
  /// The strips that cover the angles once.
  std::int64_t down;
  std::int64_t count;
  /// The radii that a block takes, and the most strips that they can lie in.
  int width;
  int per_block;
  double over_wr;

  Strips(const Args& shapes, int most_steps)
      : steps(static_cast<int>(
            ladder::ceil_div(shapes.steps, ladder::ceil_div(shapes.steps, most_steps)))),
        down(ladder::ceil_div(shapes.nth, kStripAngles)),
        count(ladder::ceil_div(shapes.steps, steps) * down),
        width(
            static_cast<int>(std::min<std::int64_t>(kFlatBlock, (kMostPerBlock - 1) * shapes.nr))),
        per_block(static_cast<int>(ladder::ceil_div(width, shapes.nr)) + 1),
        over_wr(1 / shapes.constants.wr) {}

  LADDER_HOST_DEVICE std::int64_t first_step(std::int64_t strip) const {
    return strip / down * steps;
  }
  LADDER_HOST_DEVICE std::int64_t first_angle(std::int64_t strip) const {
    return strip % down * kStripAngles;
  }
};

/// One thread of one block. A barrier belongs between stage() and write().
class FlatThread {
 public:
  LADDER_HOST_DEVICE FlatThread(const Args& args, const Strips& strips, unsigned block, int thread)
      : thread_(thread),
        start_(std::int64_t{block} * strips.width),
        first_strip_(start_ / args.nr) {}

  LADDER_HOST_DEVICE void stage(const Args& args, const Strips& strips, const Step<double>* steps,
                                StagedStrip* staged) const {
    const auto reached = static_cast<int>((start_ + strips.width - 1) / args.nr - first_strip_) + 1;
    for (int row = thread_; row < reached * strips.steps * kStripAngles; row += kFlatBlock) {
      const int j = row % kStripAngles, s = row / kStripAngles % strips.steps;
      const int local = row / kStripAngles / strips.steps;
      const std::int64_t step = strips.first_step(first_strip_ + local) + s;
      const std::int64_t angle = strips.first_angle(first_strip_ + local) + j;
      if (step >= args.steps || angle >= args.nth) continue;
      staged[local].terms[s][j] = row_terms(args.constants, steps[step], args.th[angle]);
      if (j == 0) staged[local].rp[s] = steps[step].rp;
      if (s == 0) staged[local].ac[j] = args.constants.a * std::cos(args.th[angle]);
    }
  }

  /// The loops over angles have a constant length, so they unroll and F stays in registers.
  LADDER_HOST_DEVICE void write(const Args& args, const Strips& strips, const Value* radial_table,
                                const StagedStrip* staged) const {
    const std::int64_t strip = (start_ + thread_) / args.nr, radius = (start_ + thread_) % args.nr;
    if (thread_ >= strips.width || strip >= strips.count) return;
    const StagedStrip& mine = staged[strip - first_strip_];
    const std::int64_t first_step = strips.first_step(strip),
                       first_angle = strips.first_angle(strip);
    const std::int64_t angles = args.nth - first_angle, steps = args.steps - first_step;

    const double r = args.r[args.first_radius() + radius];
    const Value radial = radial_table[args.first_radius() + radius];
    Value field[kStripAngles] = {};
    for (int j = 0; j < kStripAngles; ++j) {
      if (j < angles) field[j] = field_factor(args.constants, radial, r, mine.ac[j]);
    }

    Value* out = args.row(first_step, first_angle) + radius;
    for (int s = 0; s < strips.steps && s < steps; ++s, out += args.points_per_step()) {
      const Gaussian<double> g = gaussian(r - mine.rp[s], strips.over_wr);
      for (int j = 0; j < kStripAngles; ++j) {
        if (j < angles) out[j * args.nr] = field[j] * mine.terms[s][j].sum(g);
      }
    }
  }

 private:
  int thread_;
  std::int64_t start_;
  std::int64_t first_strip_;
};

}  // namespace teukolsky
