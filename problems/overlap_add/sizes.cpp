#include <fmt/format.h>

#include <algorithm>

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {
namespace {

int counted(double count, const char* what) {
  if (count <= kMaxCount) return static_cast<int>(count);
  throw ladder::InputError(fmt::format("{} is {:.0f}; the limit is {}", what, count, kMaxCount));
}

}  // namespace

Sizes Sizes::of(const ladder::Parameters& parameters) {
  Sizes sizes{.A = parameters.integer("A"),
              .B = parameters.integer("B"),
              .C = parameters.integer("C"),
              .E = parameters.integer("E"),
              .R = parameters.integer("R"),
              .hop = parameters.integer("hop")};
  // Any longer step picks the first row alone too, and might overflow.
  sizes.z_step = std::min(parameters.integer("z_step"), sizes.R);
  sizes.D = ceil_div(sizes.R, sizes.z_step);
  sizes.sources = counted(1.0 * sizes.A * sizes.B, "A times B");
  sizes.branches = counted(1.0 * sizes.C * sizes.hop, "C times hop");
  sizes.delays = counted(ceil_div(sizes.E, sizes.hop), "E over hop");
  sizes.length = sizes.E + ladder::element_count({sizes.hop, sizes.D - 1});
  sizes.frames = sizes.D + sizes.delays - 1;
  return sizes;
}

}  // namespace overlap_add
