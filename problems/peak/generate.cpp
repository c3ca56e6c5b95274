#include "problems/peak/generate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "problems/peak/peak.hpp"

namespace peak {
namespace {

using ladder::Random;

constexpr int kPeakReach = 3;

/// A position along one axis; one in eight lies on a border.
double draw_centre(std::int64_t length, Random& random) {
  const auto last = static_cast<double>(length - 1);
  if (random.integer(0, 7) == 0) return last * static_cast<double>(random.integer(0, 1));
  return random.uniform(0, last);
}

void add_peak(std::span<float> plane, std::int64_t width, Random& random) {
  const std::int64_t height = std::ssize(plane) / width;
  const double x = draw_centre(width, random), y = draw_centre(height, random);
  const double amplitude = random.uniform(0.5, 1), variance = random.uniform(0.6, 2.5);
  const std::int64_t column = std::llround(x), row = std::llround(y);
  for (std::int64_t j = row - kPeakReach; j <= row + kPeakReach; ++j) {
    for (std::int64_t i = column - kPeakReach; i <= column + kPeakReach; ++i) {
      if (i < 0 || i >= width || j < 0 || j >= height) continue;
      const double dx = static_cast<double>(i) - x, dy = static_cast<double>(j) - y;
      const double bump = amplitude * std::exp(-(dx * dx + dy * dy) / (2 * variance));
      plane[j * width + i] += static_cast<float>(bump);
    }
  }
  const bool tied = random.integer(0, 7) == 0;
  if (tied) plane[random.integer(0, std::ssize(plane) - 1)] = plane[row * width + column];
}

/// Overwrites a few, many or all elements with the values that break a careless search or fit.
void spoil(std::span<float> plane, Random& random) {
  constexpr std::array kValues = {NAN, -INFINITY, INFINITY, 0.0F, -0.0F, 3e38F, -3e38F, 1e-42F};
  constexpr std::array kShares = {0.02, 0.5, 1.0};
  const double share = kShares[random.integer(0, kShares.size() - 1)];
  const auto draw = [&] { return kValues[random.integer(0, kValues.size() - 1)]; };
  const std::array pair = {draw(), random.integer(0, 1) == 0 ? NAN : draw()};
  for (float& value : plane) {
    if (random.uniform() < share) value = pair[random.integer(0, 1)];
  }
}

}  // namespace

void generate(ladder::Instance& instance) {
  const ladder::Parameters& parameters = instance.parameters;
  const std::int64_t count = parameters.integer("n"), width = parameters.integer("w");
  const ladder::Array planes(ladder::type_of<float>, {count, parameters.integer("h"), width});
  const ladder::Array index(ladder::type_of<std::int64_t>, {count});
  const std::int64_t size = parameters.integer("h") * width;
  const bool spoiled = parameters.text("values") == "extreme";
  const bool given = parameters.text("maxima") == "given";
  float* const values = planes.view<float>().data;
  const auto positions = index.view<std::int64_t>();

#pragma omp parallel for
  for (std::int64_t p = 0; p < count; ++p) {
    Random random(instance.seed, p);
    const std::span<float> plane(values + p * size, size);
    for (float& value : plane) value = static_cast<float>(random.uniform(-0.02, 0.1));
    add_peak(plane, width, random);
    if (spoiled && p % 4 != 3) spoil(plane, random);
    if (!given) continue;
    const int at = scan(plane.data(), 0, static_cast<int>(size)).at;
    positions[p] = at == kNowhere ? 0 : at;
  }
  instance.inputs["planes"] = planes;
  if (given) instance.inputs["index"] = index;
}

void perturb(ladder::Instance& instance, Random& random) {
  const std::int64_t count = instance.parameters.integer("n");
  const std::int64_t size = instance.parameters.integer("h") * instance.parameters.integer("w");
  float* const values = instance.inputs.at("planes").view<float>().data;
  const auto index = instance.inputs.find("index");
  const auto dimming = static_cast<float>(random.uniform(0.5, 0.9));
  // The end planes stay, to catch a cache that only looks there for a change.
  const std::int64_t kept = count > 2 ? 1 : 0;

#pragma omp parallel for
  for (std::int64_t p = kept; p < count - kept; ++p) {
    const std::span<float> plane(values + p * size, size);
    std::reverse(plane.begin(), plane.end());
    for (float& value : plane) value *= dimming;
    if (index == instance.inputs.end()) continue;
    std::int64_t& at = index->second.view<std::int64_t>()[p];
    at = size - 1 - at;
  }
}

}  // namespace peak
