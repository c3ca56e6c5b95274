#include "problems/overlap_add/domain.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "ladder/find_first.hpp"

namespace overlap_add {
namespace {

using ladder::type_of;

ladder::Parameter positive(const char* name, std::int64_t value, const char* help) {
  return {.name = name, .value = value, .help = help, .minimum = 1};
}

/// An upper bound on the moduli of an input. Refuses a value that is not finite, which an FFT
/// would spread over outputs that do not depend on it.
double largest_value(const char* name, const float* parts,
                     std::initializer_list<std::int64_t> shape) {
  constexpr std::int64_t kParallelFrom = 1 << 15;
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  const auto size_of = [=](std::int64_t i) {
    return std::abs(double{parts[2 * i]}) + std::abs(double{parts[2 * i + 1]});
  };
  double largest = 0, sum = 0;
#pragma omp parallel for simd reduction(max : largest) \
    reduction(+ : sum) if (parallel : count >= kParallelFrom)
  for (std::int64_t i = 0; i < count; ++i) {
    const double size = size_of(i);
    largest = size > largest ? size : largest;
    sum += size;
  }
  if (std::isfinite(sum)) return largest;

  const std::int64_t bad =
      ladder::find_first(count, [&](std::int64_t i) { return !std::isfinite(size_of(i)); });
  ladder::Shape index = shape;
  for (std::int64_t rest = bad, axis = std::ssize(index) - 1; axis >= 0; --axis) {
    const std::int64_t extent = std::exchange(index[axis], rest % index[axis]);
    rest /= extent;
  }
  throw ladder::InputError(fmt::format("{}{} is {}{:+}i, but must be finite", name,
                                       ladder::to_string(index), parts[2 * bad],
                                       parts[2 * bad + 1]));
}

}  // namespace

std::vector<ladder::Parameter> parameters() {
  return {positive("A", 1, "sets of signals, summed over"),
          positive("B", 4, "interleaved signals in a set, summed over"),
          positive("C", 2, "output channels"),
          positive("E", 493, "taps of a filter"),
          positive("R", 992, "rows of z"),
          positive("hop", 8, "outputs from one sample to the next"),
          positive("z_step", 1, "rows of z from one sample to the next")};
}

std::vector<ladder::Input> inputs(const Reader& read_y, const Reader& read_z) {
  return {{.name = "y",
           .types = {type_of<Complex>},
           .shape = {"A", "C", "E", "B"},
           .fixed = true,
           .read = read_y},
          {.name = "z", .types = {type_of<Complex>}, .shape = {"A", "R", "B"}, .read = read_z}};
}

std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& formats) {
  return {{.name = "x", .type = type_of<Complex>, .shape = {"C", "length"}, .formats = formats}};
}

Sizes settle_sizes(ladder::Instance& instance) {
  const Sizes sizes = Sizes::of(instance.parameters);
  instance.parameters.set("length", sizes.length);
  return sizes;
}

double largest_tap(const ladder::Instance& instance) {
  const Sizes sizes = Sizes::of(instance.parameters);
  const auto* y = reinterpret_cast<const float*>(instance.inputs.at("y").view<Complex>().data);
  return largest_value("y", y, {sizes.A, sizes.C, sizes.E, sizes.B});
}

void require_valid_samples(const Sizes& sizes, const float* samples, double largest_tap) {
  // A spectrum can be larger or smaller than its signal by the length of the transform.
  constexpr double kHeadroom = 16384;
  const double y = largest_tap, z = largest_value("z", samples, {sizes.A, sizes.R, sizes.B});
  const double gain = y * sizes.sources * sizes.delays;
  const bool overflows = std::max({gain, z, gain * z}) > FLT_MAX / kHeadroom;
  const bool underflows = y * z > 0 && std::min({y, z, y * z}) < FLT_MIN * kHeadroom;
  if (overflows || underflows) {
    throw ladder::InputError(
        fmt::format("y reaches {:.3g} and z {:.3g}, so their sums may {} float32: rescale them", y,
                    z, overflows ? "overflow" : "underflow"));
  }
}

}  // namespace overlap_add
