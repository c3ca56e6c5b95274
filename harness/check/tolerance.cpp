#include "check/tolerance.hpp"

#include <algorithm>
#include <vector>

namespace ladder {
namespace {

/// What a right output of some type may be off by.
struct Allowance {
  /// Of the type in which its sums are taken.
  double epsilon;
  /// The step between its smallest values, or the least that is never flushed to zero.
  double least;
  /// As shares of the answer, and of the typical answer.
  double relative;
  double of_scale;
};

Allowance allowance_of(Type type) {
  constexpr double kFloat = 0x1p-23;
  // Room for a few roundings to 16 bits, or for one to 8.
  if (type == type_of<__half>) return {kFloat, 0x1p-24, 0x1.8p-10, 0x1.8p-9};
  if (type == type_of<__nv_bfloat16>) return {kFloat, 0x1p-126, 0x1.8p-7, 0x1.8p-6};
  if (type == type_of<__nv_fp8_e4m3>) return {kFloat, 0x1p-9, 0x1p-3, 0x1p-7};
  if (type == type_of<__nv_fp8_e5m2>) return {kFloat, 0x1p-16, 0x1p-2, 0x1p-7};
  // Room for a few thousand roundings, but not for one in the next narrower type.
  if (type.bytes / (type.kind == 'c' ? 2 : 1) == 8) return {0x1p-52, 0x1p-1022, 1e-11, 2e-11};
  return {kFloat, 0x1p-126, 1e-5, 2e-5};
}

/// The relative error that a variant may have because it rounds its operands so.
double rounding_of(Precision precision) {
  switch (precision) {
    case Precision::full:
    case Precision::fp32:
      return 0;
    case Precision::tf32:
    case Precision::fp16:
      return 0x1p-9;
    case Precision::bf16:
      return 0x1p-6;
    case Precision::fp8:
      return 0x1p-2;
  }
  return 0;
}

ErrorBound default_bound(Allowance allowance, const ToleranceFacts& facts, double term,
                         double uncancelled) {
  // The rounding errors of a long sum add up like a random walk. Tensor cores, which narrow inputs
  // are for, also truncate their sums.
  const double summing = std::max(allowance.epsilon * std::sqrt(facts.terms),
                                  facts.narrow_inputs ? 800 * allowance.epsilon : 0);
  return {std::max(allowance.of_scale, 2 * summing) * term + allowance.least +
              2 * allowance.epsilon * uncancelled,
          std::max(allowance.relative, summing)};
}

}  // namespace

double typical_size(const Array& answer) {
  constexpr std::int64_t kSamples = 1 << 12;
  const double least = is_exact(answer.type()) ? 1 : allowance_of(answer.type()).least;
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

double largest_size(const Array& answer) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (answer.size() > 1 << 16)
  for (std::int64_t i = 0; i < answer.size(); ++i) {
    const double size = modulus(element(answer.type(), answer.data(), i));
    if (std::isfinite(size)) largest = std::max(largest, size);
  }
  return largest;
}

ErrorBound error_bound(const Tolerance& declared, const ToleranceFacts& facts,
                       Precision precision) {
  const double scale = facts.typical_size > 0 ? facts.typical_size : 1;
  if (is_exact(facts.type)) return {.scale = scale};
  // A lone answer may be small only because its terms cancel. Other draws show how large they are.
  const double uncancelled = std::min(facts.greatest_size, std::max(1e4, facts.terms) * scale) /
                             static_cast<double>(facts.elements);
  // Terms can be as large as the largest answer, unless that is a mark such as FLT_MAX.
  const double term = std::clamp(facts.largest_size, scale, 64 * scale);
  Allowance allowance = allowance_of(facts.type);
  ErrorBound bound = default_bound(allowance, facts, term, uncancelled);
  bound.scale = scale;
  bound.absolute = declared.absolute.value_or(bound.absolute);
  bound.relative = declared.relative.value_or(bound.relative);

  if (precision != Precision::full) {
    allowance = allowance_of(type_of<float>);
    const ErrorBound in_float = default_bound(allowance, facts, term, uncancelled);
    const double rounding = rounding_of(precision);
    const double spread = std::max(term, uncancelled / std::sqrt(std::max(1.0, facts.terms)));
    bound.absolute = std::max({bound.absolute, in_float.absolute, 2 * rounding * spread});
    bound.relative = std::max({bound.relative, in_float.relative, rounding});
  }
  if (facts.one_signed) {
    // Such a draw is there for gross faults. A right sum of millions of terms can stall on it.
    const double roundings = facts.terms * allowance.epsilon / 2;
    bound.relative += std::min(roundings * roundings, roundings / (1 + roundings));
    bound.absolute += 8192 * allowance.epsilon * scale;
  }
  return bound;
}

}  // namespace ladder
