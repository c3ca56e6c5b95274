#include "variants/fourier/nufft/tensor_plan.hpp"

#include <algorithm>

#include "variants/fourier/nufft/bins.hpp"
#include "variants/fourier/nufft/line_fft.hpp"

namespace fourier {
namespace {

/// Whole bins, and a length that the pruned FFT serves if there is one.
int fine_size(double at_least) {
  const auto bins = static_cast<int>(std::ceil(at_least / kBinSide));
  for (int size = bins * kBinSide; size <= kMaxRadix * kMaxRadix; size += kBinSide) {
    if (split_length(size)) return size;
  }
  return kBinSide * smooth_size(bins);
}

/// Atoms spread evenly have a coherence equal to their number for each k, from the peak at k = 0.
/// Planning for more costs FFT time, which matters less the more atoms there are.
double expected_coherence(const Args& shapes) {
  const auto atoms = static_cast<double>(shapes.atoms);
  const double density = atoms / static_cast<double>(volume(shapes.grid));
  return std::min(atoms, density < 0.25 ? 16 * density : std::max(30.0, 3 * density));
}

}  // namespace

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
  constexpr int kLeastPercent = 125, kMostPercent = 225;
  std::optional<Plan> plan;
  for (int percent = kLeastPercent; percent <= kMostPercent; percent += 3) {
    Index fine{};
    for (int axis = 0; axis < kAxes; ++axis) {
      fine[axis] = fine_size(shapes.grid[axis] * (percent / 100.0));
    }
    if (plan && volume(plan->fine) == volume(fine)) continue;
    plan = make_plan(shapes.grid, fine, kTensorWidth);
    if (tensor_error(*plan).at(expected_coherence(shapes)) <= shapes.tolerance) return plan;
  }
  // With no room to spare, the finest grid still serves atoms that are spread evenly.
  const double density =
      static_cast<double>(shapes.atoms) / static_cast<double>(volume(shapes.grid));
  if (plan && tensor_error(*plan).at(density) <= shapes.tolerance) return plan;
  return std::nullopt;
}

}  // namespace fourier
