#include "check/tolerance.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace ladder {
namespace {

struct Precision {
  double epsilon;
  double least_normal;
  /// Room for a few thousand roundings, but not for one in the next narrower type.
  double tolerance;
};

Precision precision_of(Type type) {
  if (type.bytes / (type.kind == 'c' ? 2 : 1) == 8) return {0x1p-52, 0x1p-1022, 1e-11};
  return {0x1p-23, 0x1p-126, 1e-5};
}

}  // namespace

double typical_size(const Array& answer) {
  constexpr std::int64_t kSamples = 1 << 12;
  const double least = is_exact(answer.type()) ? 1 : precision_of(answer.type()).least_normal;
  // One from each stretch, or the next that will do, so that a sparse answer is not missed.
  const std::int64_t stretch = ceil_div(answer.size(), kSamples);
  std::vector<double> sizes;
  Random random(0);
  for (std::int64_t start = 0; start < answer.size(); start += stretch) {
    const std::int64_t length = std::min(stretch, answer.size() - start);
    const std::int64_t offset = random.integer(0, length - 1);
    for (std::int64_t i = 0; i < length; ++i) {
      const double size =
          modulus(element(answer.type(), answer.data(), start + (offset + i) % length));
      if (!std::isfinite(size) || size < least) continue;
      sizes.push_back(size);
      break;
    }
  }
  if (sizes.empty()) return 0;
  std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
  return sizes[sizes.size() / 2];
}

ErrorBound error_bound(const Tolerance& declared, const ToleranceFacts& facts) {
  if (is_exact(facts.type)) return {.scale = std::max(1.0, facts.typical_size)};
  const Precision precision = precision_of(facts.type);
  const double scale = facts.typical_size > 0 ? facts.typical_size : 1;
  // The rounding errors of a long sum add up like a random walk.
  const double relative = std::max(precision.tolerance, precision.epsilon * std::sqrt(facts.terms));
  // A lone answer may be small only because its terms cancel. Other draws show how large they are.
  const double uncancelled = std::min(facts.greatest_size, std::max(1e4, facts.terms) * scale);
  const double absolute = 2 * relative * scale + precision.least_normal +
                          2 * precision.epsilon * uncancelled / static_cast<double>(facts.elements);
  ErrorBound bound{declared.absolute.value_or(absolute), declared.relative.value_or(relative),
                   scale};
  if (facts.one_signed) {
    // Such a draw is there for gross faults. A right sum of millions of terms can stall on it.
    const double roundings = facts.terms * precision.epsilon / 2;
    bound.relative += std::min(roundings * roundings, roundings / (1 + roundings));
    bound.absolute += 100 * precision.tolerance * scale;
  }
  return bound;
}

}  // namespace ladder
