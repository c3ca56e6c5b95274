// The polyphase filter bank: the taps, reordered at prepare time so that neighbouring branches are
// neighbours in memory.
#pragma once

#include <vector>

#include "variants/overlap_add/parts/device.cuh"

namespace overlap_add {

/// Where in the bank a group's taps for one source start. They are [delay][branch of the group].
LADDER_HOST_DEVICE inline std::int64_t bank_start(const Sizes& sizes, int group, int source) {
  return (std::int64_t{group} * sizes.sources + source) * sizes.delays * kGroup;
}

inline DeviceBuffer<Complex> make_bank(const Args& shapes) {
  std::vector<Complex> bank;
  bank.reserve(bank_start(shapes, count_groups(shapes), 0));
  for (int first = 0; first < shapes.branches; first += kGroup) {
    for (int source = 0; source < shapes.sources; ++source) {
      for (int delay = 0; delay < shapes.delays; ++delay) {
        for (int i = 0; i < kGroup; ++i) bank.push_back(shapes.tap(first + i, source, delay));
      }
    }
  }
  return DeviceBuffer<Complex>(bank);
}

/// A flat grid over groups and pieces of the signal: grid.y could not hold every count of either.
/// Groups go fastest, so that blocks which read the same samples run together.
struct Grid {
  unsigned groups;

  explicit Grid(const Sizes& sizes) : groups(count_groups(sizes)) {}

  unsigned blocks(std::int64_t pieces) const { return blocks_for(pieces * groups, 1); }
  __device__ int group() const { return blockIdx.x % groups; }
  __device__ std::int64_t piece() const { return blockIdx.x / groups; }
};

}  // namespace overlap_add
