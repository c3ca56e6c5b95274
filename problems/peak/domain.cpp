#include "problems/peak/domain.hpp"

#include <fmt/format.h>

#include "ladder/find_first.hpp"

namespace peak {
namespace {

using ladder::Instance;
using ladder::type_of;

/// Beyond this a float32 position cannot name every pixel.
constexpr double kMaxSide = 1 << 24;

}  // namespace

std::vector<ladder::Parameter> parameters() {
  return {
      {.name = "n", .value = 438, .help = "planes", .minimum = 0},
      {.name = "h", .value = 32, .help = "rows", .minimum = 1, .maximum = kMaxSide},
      {.name = "w", .value = 32, .help = "columns", .minimum = 1, .maximum = kMaxSide},
      {.name = "fit",
       .value = "parabolic",
       .help = "the curve through three values",
       .choices = {"parabolic", "gaussian"}},
      ladder::generator_choice("maxima", "whether to generate `index`", {"searched", "given"}),
      ladder::generator_choice("values", "whether to mix in NaN, infinities, zeros and huge values",
                               {"plain", "extreme"})};
}

std::vector<ladder::Input> inputs(const decltype(ladder::Input::read)& read_planes) {
  return {
      {.name = "planes", .types = {type_of<float>}, .shape = {"n", "h", "w"}, .read = read_planes},
      {.name = "index", .types = {type_of<std::int64_t>}, .shape = {"n"}, .optional = true}};
}

std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& formats) {
  return {{.name = "peaks", .type = type_of<float>, .shape = {"n", kColumns}, .formats = formats}};
}

std::int64_t plane_size(const Instance& instance) {
  return instance.parameters.integer("h") * instance.parameters.integer("w");
}

void require_valid_sizes(const Instance& instance) {
  const std::int64_t size = plane_size(instance);
  if (size <= kMaxPlaneSize) return;
  throw ladder::InputError(
      fmt::format("a plane has {} values; the limit is {}", size, kMaxPlaneSize));
}

void require_valid_index(ladder::View<const std::int64_t> index, std::int64_t plane_size) {
  const std::int64_t p = ladder::find_first(
      index.size, [=](std::int64_t i) { return index[i] < 0 || index[i] >= plane_size; });
  if (p == index.size) return;
  throw ladder::InputError(
      fmt::format("index[{}] is {}, out of range: a plane's positions are 0 to {}", p, index[p],
                  plane_size - 1));
}

}  // namespace peak
