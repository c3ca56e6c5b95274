// The mistakes in the forum's question, for host and device.
#pragma once

#include "problems/bioheat/bioheat.hpp"

namespace bioheat {

enum class Fault { kNone, kInPlace, kNoFaceGuard };

/// Without a guard, the end of a row touches the start of the next.
template <class T>
LADDER_HOST_DEVICE Stencil<T> gather_unguarded(const T* field, const Grid& grid, std::int64_t i) {
  const auto at = [&](int offset) { return field[(i + offset + grid.size()) % grid.size()]; };
  return {at(0),
          {at(-1), at(-grid.pitch), at(-grid.plane())},
          {at(1), at(grid.pitch), at(grid.plane())}};
}

/// Updates voxel `i`. In place, `next` follows `now`, so that swapping them changes nothing.
template <Fault fault, class Step>
LADDER_HOST_DEVICE float faulty_update(const Step& step, const std::uint8_t* labels,
                                       const Tables& tables, int i) {
  const Grid& grid = step.grid;
  const int x = i % grid.nx, y = i / grid.nx % grid.ny, z = i / grid.plane();
  const auto around = [&](const auto* field) {
    return fault == Fault::kNoFaceGuard ? gather_unguarded(field, grid, i)
                                        : gather(field, grid, x, y, z);
  };
  step.next[i] =
      advance(around(step.now), step.heat[i], tables.look_up(around(labels)), tables.weights);
  if (fault == Fault::kInPlace) step.now[i] = step.next[i];
  return step.base[i] + step.next[i];
}

}  // namespace bioheat
