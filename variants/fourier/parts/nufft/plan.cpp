#include "variants/fourier/parts/nufft/plan.hpp"

#include <algorithm>
#include <array>

namespace fourier {
namespace {

/// A window's Fourier transform. With distance = sin(angle) * width / 2 the integrand is smooth,
/// and the midpoint rule converges fast.
class WindowTransform {
 public:
  explicit WindowTransform(const Window& window) {
    constexpr double kStep = kPi / 2 / kNodes;
    for (int i = 0; i < kNodes; ++i) {
      const double angle = (i + 0.5) * kStep;
      distances_[i] = std::sin(angle) * window.width / 2;
      weights_[i] = window(distances_[i]) * std::cos(angle) * window.width * kStep;
    }
  }

  /// `frequency` is in turns per cell.
  double operator()(double frequency) const {
    double sum = 0;
    for (int i = 0; i < kNodes; ++i) {
      sum += weights_[i] * std::cos(2 * kPi * frequency * distances_[i]);
    }
    return sum;
  }

 private:
  static constexpr int kNodes = 64;
  std::array<double, kNodes> distances_{};
  std::array<double, kNodes> weights_{};
};

double square(double value) { return value * value; }

double highest_frequency(const Index& grid, const Index& fine, int axis) {
  return std::floor(grid[axis] / 2.0) / fine[axis];
}

/// All are ratios of powers.
struct AxisErrors {
  double mean_alias = 0;
  double worst_alias = 0;
  /// How much the corrections magnify white noise in a grid of diffuse atoms, and of one peak.
  double diffuse_gain = 0;
  double peak_gain = 0;
};

AxisErrors axis_errors(const Plan& plan, int axis) {
  constexpr int kSamples = 24;
  const WindowTransform transform(plan.windows[axis]);
  const double edge = highest_frequency(plan.grid, plan.fine, axis);
  AxisErrors errors;
  double mean_gain = 0, mean_power = 0;
  // A short axis is sampled at its own frequencies, of which the worst is then a large share.
  const int samples = std::clamp(plan.grid[axis] / 2, 1, kSamples);
  for (int i = 1; i <= samples; ++i) {
    const double frequency = edge * i / samples, gain = 1 / square(transform(frequency));
    double alias = 0;
    for (const int image : {-2, -1, 1, 2}) alias += gain * square(transform(frequency + image));
    errors.mean_alias += alias / samples;
    errors.worst_alias = std::max(errors.worst_alias, alias);
    mean_gain += gain / samples;
  }
  for (int i = 0; i < kSamples; ++i) {
    mean_power += square(transform(0.5 * (i + 0.5) / kSamples)) / kSamples;
  }
  errors.diffuse_gain = mean_gain * mean_power;
  errors.peak_gain = mean_gain * square(transform(0)) * plan.grid[axis] / plan.fine[axis];
  return errors;
}

/// The narrowest window that keeps ghosts under `limit` on a grid `upsampling` times as fine.
Plan narrowest_plan(const Index& grid, double upsampling, double limit) {
  Index fine{};
  for (int axis = 0; axis < kAxes; ++axis) fine[axis] = smooth_size(upsampling * grid[axis]);
  int width = 4;
  while (width < kMaxWidth && model_error(make_plan(grid, fine, width)).ghost > limit) ++width;
  return make_plan(grid, fine, width);
}

double cost_of(const Plan& plan, std::int64_t atoms) {
  // Clearing and transforming a cell takes about as long as this many additions to one.
  constexpr double kAdditionsPerCell = 100;
  return static_cast<double>(atoms) * std::pow(plan.width(), kAxes) +
         kAdditionsPerCell * static_cast<double>(volume(plan.fine));
}

}  // namespace

Plan make_plan(const Index& grid, const Index& fine, int width) {
  // The transform's main lobe ends just short of the nearest alias.
  constexpr double kLobeShare = 0.97;
  Plan plan{.grid = grid, .fine = fine};
  for (int axis = 0; axis < kAxes; ++axis) {
    const double beta = kLobeShare * kPi * width * (1 - highest_frequency(grid, fine, axis));
    plan.windows[axis] = {width, beta, std::exp(-beta)};
  }
  return plan;
}

std::vector<double> corrections(const Plan& plan, int axis, double gain) {
  const WindowTransform transform(plan.windows[axis]);
  std::vector<double> values(plan.grid[axis]);
  for (int i = 0; i < plan.grid[axis]; ++i) {
    const double frequency = static_cast<double>(i - plan.centre()[axis]) / plan.fine[axis];
    values[i] = 1 / (transform(frequency) * (axis == 0 ? gain : 1));
  }
  return values;
}

int smooth_size(double at_least) {
  for (auto size = static_cast<int>(std::ceil(at_least));; ++size) {
    int rest = size;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return size;
  }
}

ErrorModel model_error(const Plan& plan, double rounding) {
  double mean_alias = 0, worst_alias = 0;
  double diffuse_noise = square(rounding), peak_noise = square(rounding);
  for (int axis = 0; axis < kAxes; ++axis) {
    const AxisErrors errors = axis_errors(plan, axis);
    mean_alias += errors.mean_alias;
    worst_alias = std::max(worst_alias, errors.worst_alias);
    diffuse_noise *= errors.diffuse_gain;
    peak_noise *= errors.peak_gain;
  }
  return {.diffuse = std::sqrt(mean_alias + diffuse_noise),
          .ghost = std::sqrt(worst_alias + peak_noise)};
}

Plan exact_plan(const Args& shapes, double ghost_limit) {
  // No sum exceeds sqrt(atoms) times the check's scale, and each axis adds its own ghosts.
  const double peak = std::sqrt(static_cast<double>(shapes.atoms + 1));
  const double limit = std::min(ghost_limit, shapes.tolerance / (kAxes * peak));
  const Plan coarse = narrowest_plan(shapes.grid, 1.5, limit);
  const Plan fine = narrowest_plan(shapes.grid, 2, limit);
  const bool coarse_serves = coarse.width() < kMaxWidth;
  return coarse_serves && cost_of(coarse, shapes.atoms) < cost_of(fine, shapes.atoms) ? coarse
                                                                                      : fine;
}

double exact_cost(const ladder::Parameters& parameters) {
  const Args shapes = Args::from(parameters);
  return cost_of(exact_plan(shapes), shapes.atoms);
}

}  // namespace fourier
