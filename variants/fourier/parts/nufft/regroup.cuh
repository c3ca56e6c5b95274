// A block orders a batch of atoms by group in shared memory, so that each group leaves as one run.
#pragma once

#include <cub/block/block_scan.cuh>

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {

/// Lives in shared memory. Its methods are called by the whole block.
struct Regrouper {
  static constexpr int kThreads = 512;
  static constexpr int kAtomsPerThread = 8;
  static constexpr int kBatch = kThreads * kAtomsPerThread;
  static constexpr int kGroupsPerThread = 2;
  static constexpr int kGroups = kThreads * kGroupsPerThread;

  /// A value for each of this thread's groups.
  using Own = int[kGroupsPerThread];
  __device__ static int own_group(int i) { return kGroupsPerThread * threadIdx.x + i; }

  struct alignas(4) Label {
    std::uint16_t group;
    /// Travels with the atom.
    std::uint16_t note;
  };

  struct Item {
    SortedAtom atom;
    Label label;
  };

  __device__ void clear_counts() {
    for (int i = 0; i < kGroupsPerThread; ++i) counts[own_group(i)] = 0;
    __syncthreads();
  }

  /// Where each group would start, if they lay in order from 0.
  __device__ void scan(Own& sizes, Own& firsts) {
    Scan(scan_scratch).ExclusiveSum(sizes, firsts);
    __syncthreads();
  }

  /// Takes load(0), ..., load(count - 1). Calls claim(i, size) for this thread's groups, which says
  /// where in the output the group's atoms go, and then store(place, item) for each atom.
  template <class Load, class Claim, class Store>
  __device__ void move(int count, const Load& load, const Claim& claim, const Store& store) {
    clear_counts();
    int ranks[kAtomsPerThread];
#pragma unroll
    for (int j = 0; j < kAtomsPerThread; ++j) {
      const Item item = load(min(slot(j), count - 1));
      atoms[slot(j)] = item.atom;
      labels[slot(j)] = item.label;
    }
#pragma unroll
    for (int j = 0; j < kAtomsPerThread; ++j) {
      if (slot(j) < count) ranks[j] = atomicAdd(&counts[labels[slot(j)].group], 1);
    }
    __syncthreads();

    Own sizes, firsts, places;
    for (int i = 0; i < kGroupsPerThread; ++i) {
      sizes[i] = counts[own_group(i)];
      places[i] = sizes[i] > 0 ? claim(i, sizes[i]) : 0;
    }
    scan(sizes, firsts);
    for (int i = 0; i < kGroupsPerThread; ++i) counts[own_group(i)] = firsts[i];
    __syncthreads();
#pragma unroll
    for (int j = 0; j < kAtomsPerThread; ++j) {
      if (slot(j) < count) order[counts[labels[slot(j)].group] + ranks[j]] = slot(j);
    }
    for (int i = 0; i < kGroupsPerThread; ++i) shifts[own_group(i)] = places[i] - firsts[i];
    __syncthreads();
    for (int at = threadIdx.x; at < count; at += kThreads) {
      const Item item{atoms[order[at]], labels[order[at]]};
      store(shifts[item.label.group] + at, item);
    }
  }

  using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __device__ static int slot(int j) { return j * kThreads + threadIdx.x; }

  SortedAtom atoms[kBatch];
  Label labels[kBatch];
  std::uint16_t order[kBatch];
  int counts[kGroups];
  /// From an atom's place in `order` to its place in the output.
  int shifts[kGroups];
  Scan::TempStorage scan_scratch;
};

}  // namespace fourier
