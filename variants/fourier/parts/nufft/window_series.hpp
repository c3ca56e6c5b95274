// A window's values at all of its cells at once. Each is a smooth function of where the atom lies
// within one cell, so a short Chebyshev series, in vector arithmetic, stands in for the exponential
// and the root.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "variants/fourier/parts/nufft/window.hpp"

namespace fourier {

/// A value for each cell of a window, and then zeros.
using Taps = std::array<double, kMaxWidth>;

class WindowSeries {
 public:
  WindowSeries() = default;

  explicit WindowSeries(const Window& window)
      : middle_(0.5 * (window.width - 1)), coefficients_(window.width + kExtraTerms) {
    const auto terms = static_cast<int>(coefficients_.size());
    for (int node = 0; node < terms; ++node) {
      const double angle = kPi * (node + 0.5) / terms, offset = middle_ + std::cos(angle) / 2;
      for (int term = 0; term < terms; ++term) {
        const double share = (term == 0 ? 1.0 : 2.0) * std::cos(term * angle) / terms;
        for (int cell = 0; cell < window.width; ++cell) {
          coefficients_[term][cell] += share * window(cell - offset);
        }
      }
    }
  }

  Taps operator()(const Span& span) const {
    const double x = 2 * (span.offset - middle_);
    Taps taps{};
    double before = x, chebyshev = 1;
    for (const Taps& coefficients : coefficients_) {
#pragma omp simd
      for (int cell = 0; cell < kMaxWidth; ++cell) taps[cell] += chebyshev * coefficients[cell];
      before = std::exchange(chebyshev, 2 * x * chebyshev - before);
    }
    return taps;
  }

 private:
  /// With these, the series errs by less than the window's pedestal, which its ghosts exceed.
  static constexpr int kExtraTerms = 5;

  double middle_ = 0;
  std::vector<Taps> coefficients_;
};

}  // namespace fourier
