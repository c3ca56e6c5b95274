#include "variants/fourier/parts/nufft/tensor_plan.hpp"

#include <algorithm>
#include <array>

#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/line_fft.hpp"

namespace fourier {
namespace {

/// Atoms spread evenly have a coherence equal to their number for each k, from the peak at k = 0.
double density(const Args& shapes) {
  return static_cast<double>(shapes.atoms) / static_cast<double>(volume(shapes.grid));
}

/// The most that CoherenceMeter should read for them. Where bins are full it samples, and an atom
/// that is drawn twice counts as a pair.
double even_reading(const Args& shapes, const Index& fine) {
  constexpr double kSampledFrom = 0.2, kMargin = 1.3;
  const auto cells = static_cast<double>(volume(fine));
  const bool sampled = static_cast<double>(shapes.atoms) > kSampledFrom * cells;
  const double cells_per_k = cells / static_cast<double>(volume(shapes.grid));
  return kMargin * (density(shapes) + (sampled ? cells_per_k : 0));
}

/// Planning for more than that costs FFT time, which matters less the more atoms there are.
double expected_coherence(const Args& shapes) {
  const double even = density(shapes);
  return std::min(static_cast<double>(shapes.atoms),
                  even < 0.25 ? 16 * even : std::max(30.0, 3 * even));
}

}  // namespace

int fine_size(double at_least) {
  const auto bins = static_cast<int>(std::ceil(at_least / kBinSide));
  for (int size = bins * kBinSide; size <= kMaxParts * kMaxRadix * kMaxRadix; size += kBinSide) {
    if (shape_line(size)) return size;
  }
  return kBinSide * smooth_size(bins);
}

ErrorModel tensor_error(const Plan& plan) {
  // Relative errors: of a fine cell after spreading and FFT, and of one atom's place and window.
  constexpr double kCellRounding = 1e-6;
  constexpr double kAtomRounding = 3e-6;
  // A mean over a few k can be well above its expectation.
  const double luck = 1 + 4 / std::sqrt(static_cast<double>(volume(plan.grid)));
  const ErrorModel model = model_error(plan, kCellRounding);
  return {.diffuse = luck * std::hypot(model.diffuse, kAtomRounding),
          .ghost = std::hypot(model.ghost, kAtomRounding / 2)};
}

std::optional<Plan> tensor_plan(const Args& shapes) {
  // Below the first the corrections magnify rounding too much; past the last, little is gained.
  constexpr double kLeastUpsampling = 1.25, kMostUpsampling = 2.5;
  const auto error_with = [&](const Index& fine, double coherence) {
    return tensor_error(make_plan(shapes.grid, fine, kTensorWidth)).at(coherence);
  };
  const auto upsampling = [&](const Index& fine, int axis) {
    return static_cast<double>(fine[axis]) / shapes.grid[axis];
  };
  Index fine{};
  for (int axis = 0; axis < kAxes; ++axis) {
    fine[axis] = fine_size(kLeastUpsampling * shapes.grid[axis]);
  }
  // Most of the error comes from the coarsest axis, so that is the one to refine.
  while (error_with(fine, std::max(expected_coherence(shapes), even_reading(shapes, fine))) >
         shapes.tolerance) {
    const int axis =
        std::ranges::min(std::array{0, 1, 2}, {}, [&](int a) { return upsampling(fine, a); });
    if (upsampling(fine, axis) >= kMostUpsampling) break;
    fine[axis] = fine_size(fine[axis] + 1);
  }
  // With no room to spare, the finest grid may still serve atoms that are spread evenly.
  if (error_with(fine, even_reading(shapes, fine)) > shapes.tolerance) return std::nullopt;
  return make_plan(shapes.grid, fine, kTensorWidth);
}

}  // namespace fourier
