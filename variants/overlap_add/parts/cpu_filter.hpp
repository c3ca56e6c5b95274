// The sum by output, on all cores and in vector registers: in float for `cpu_threads`, and in
// double for the oracle.
#pragma once

#include <algorithm>
#include <vector>

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

template <class Real>
class CpuFilter {
 public:
  explicit CpuFilter(const Sizes& sizes)
      : pitch_(sizes.D + 2 * kRun), re_(sizes.sources * pitch_), im_(re_.size()) {}

  /// Writes to `x`, which is laid out as args.x.
  void run(const Args& args, ladder::Complex<Real>* x) {
    const std::int64_t runs = ceil_div(args.frames, kRun);
#pragma omp parallel if (args.products() >= kParallelFrom)
    {
#pragma omp for collapse(2)
      for (int source = 0; source < args.sources; ++source) {
        for (std::int64_t first = 0; first < args.D; first += kPiece) split(args, source, first);
      }
#pragma omp for collapse(2)
      for (std::int64_t run = 0; run < runs; ++run) {
        for (int branch = 0; branch < args.branches; ++branch) sum_run(args, branch, run * kRun, x);
      }
    }
  }

 private:
  /// Frames summed side by side: eight 32-byte registers of independent sums.
  static constexpr int kRun = 128 / sizeof(Real);
  /// Terms added in Real before they go to a double total, so that a long filter stays accurate.
  static constexpr int kChain = 64;
  static constexpr std::int64_t kPiece = 4096;
  /// Below this many products, waking the other threads takes longer than the work.
  static constexpr double kParallelFrom = 1 << 16;

  /// Real and imaginary parts go apart, between margins of zeros, so that loads are plain vectors.
  void split(const Args& args, int source, std::int64_t first) {
    const auto signal = args.signal(source);
    for (std::int64_t d = first; d < std::min(first + kPiece, args.D); ++d) {
      re_[source * pitch_ + kRun + d] = signal[d].re;
      im_[source * pitch_ + kRun + d] = signal[d].im;
    }
  }

  void sum_run(const Args& args, int branch, std::int64_t frame, ladder::Complex<Real>* x) const {
    const int c = branch / static_cast<int>(args.hop), phase = branch % static_cast<int>(args.hop);
    const std::int64_t first = std::max<std::int64_t>(0, frame - args.D + 1);
    const std::int64_t end = std::min(frame + kRun, ceil_div(args.E - phase, args.hop));
    double total_re[kRun] = {}, total_im[kRun] = {};
    for (int source = 0; source < args.sources; ++source) {
      const auto filter = args.filter(source / args.B, source % args.B, c);
      for (std::int64_t start = first; start < end; start += kChain) {
        Real sum_re[kRun] = {}, sum_im[kRun] = {};
        for (std::int64_t delay = start; delay < std::min(start + kChain, end); ++delay) {
          const auto tap = filter[phase + args.hop * delay].template as<Real>();
          const Real* re = &re_[source * pitch_ + kRun + frame - delay];
          const Real* im = &im_[source * pitch_ + kRun + frame - delay];
#pragma omp simd
          for (int i = 0; i < kRun; ++i) {
            sum_re[i] = sum_re[i] + tap.re * re[i] - tap.im * im[i];
            sum_im[i] = sum_im[i] + tap.re * im[i] + tap.im * re[i];
          }
        }
        for (int i = 0; i < kRun; ++i) {
          total_re[i] += sum_re[i];
          total_im[i] += sum_im[i];
        }
      }
    }
    for (int i = 0; i < kRun; ++i) {
      const std::int64_t position = (frame + i) * args.hop + phase;
      if (position >= args.length) break;
      x[c * args.length + position] = {static_cast<Real>(total_re[i]),
                                       static_cast<Real>(total_im[i])};
    }
  }

  std::int64_t pitch_;
  std::vector<Real> re_;
  std::vector<Real> im_;
};

}  // namespace overlap_add
