// The factor of the source that can be tabulated before any call.
#pragma once

#include <vector>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// The grid is fixed, so a variant may make this table when it prepares.
inline std::vector<Value> radial_table(const Args& shapes) {
  std::vector<Value> table;
  table.reserve(shapes.r.size);
  for (const double r : shapes.r) table.push_back(radial_factor(shapes.constants, r));
  return table;
}

}  // namespace teukolsky
