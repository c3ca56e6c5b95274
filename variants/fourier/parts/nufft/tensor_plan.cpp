#include "variants/fourier/parts/nufft/tensor_plan.hpp"

#include <algorithm>
#include <array>

#include "ladder/function_ref.hpp"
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

  return kMargin * (density(shapes) + (sampled ? cells_per_k(shapes.grid, fine) : 0));
}

/// Planning for more than that costs FFT time, which matters less the more atoms there are.
double expected_coherence(const Args& shapes) {
  const double even = density(shapes);
  return std::min(static_cast<double>(shapes.atoms),
                  even < 0.25 ? 16 * even : std::max(30.0, 3 * even));
}

/// `coherence` gives what a fine grid must serve.
std::optional<Plan> coarsest_plan(const Args& shapes, int width,
                                  ladder::FunctionRef<double(const Index& fine)> coherence) {
  // Below the first the corrections magnify rounding too much; past the last, little is gained.
  constexpr double kLeastUpsampling = 1.25, kMostUpsampling = 2.5;
  Index fine{};
  for (int axis = 0; axis < kAxes; ++axis) {
    fine[axis] = fine_size(kLeastUpsampling * shapes.grid[axis]);
  }
  const auto upsampling = [&](int axis) { return 1.0 * fine[axis] / shapes.grid[axis]; };
  while (true) {
    const Plan plan = make_plan(shapes.grid, fine, width);
    const ErrorModel error = tensor_error(plan);
    if (error.at(coherence(fine)) <= shapes.tolerance) return plan;
    // Most of the error comes from the coarsest axis, so that is the one to refine.
    const int axis = std::ranges::min(std::array{0, 1, 2}, {}, upsampling);
    if (upsampling(axis) >= kMostUpsampling) return std::nullopt;
    fine[axis] = fine_size(fine[axis] + 1);
  }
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
  const bool precise = plan.width() == kPreciseWidth;
  const double cell_rounding = precise ? 3e-7 : 1e-6, atom_rounding = precise ? 3.5e-7 : 3e-6;
  // A mean over a few k can be well above its expectation.
  const double luck = 1 + 4 / std::sqrt(static_cast<double>(volume(plan.grid)));
  const ErrorModel model = model_error(plan, cell_rounding);
  return {.diffuse = luck * std::hypot(model.diffuse, atom_rounding),
          .ghost = std::hypot(model.ghost, atom_rounding / 2)};
}

std::optional<Plan> tensor_plan(const Args& shapes, int width, double pile_up) {
  // Atoms that coincide share a cell however fine the grid is, so its meter reads higher.
  const auto needed = [&](const Index& fine) {
    return std::max(even_reading(shapes, fine), pile_up * cells_per_k(shapes.grid, fine));
  };
  const auto with_room = [&](const Index& fine) {
    return std::max(needed(fine), expected_coherence(shapes));
  };
  const std::optional<Plan> roomy =
      pile_up > 0 ? std::nullopt : coarsest_plan(shapes, width, with_room);
  return roomy ? roomy : coarsest_plan(shapes, width, needed);
}

}  // namespace fourier
