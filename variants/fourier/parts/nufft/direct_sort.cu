// A counting sort with one global atomic for each atom: count, reserve, place.
#include <cub/block/block_scan.cuh>

#include "variants/fourier/parts/nufft/sort.cuh"

namespace fourier {
namespace {

/// Atomics on one sector of memory queue up, so each counter gets its own.
struct alignas(32) Counter {
  int atoms;
};

/// Keeping the rank that the atomic returns saves a second round of atomics when placing.
__global__ void count_atoms(Args args, Sorted sorted, Counter* counters, int* ranks) {
  await_previous_kernel();
  sorted.tally->start();
  const std::int64_t atom = thread_index();
  if (atom < args.atoms) ranks[atom] = atomicAdd(&counters[sorted.bin_of(args, atom)].atoms, 1);
}

/// Bins need not lie in order, so each block scans its own and claims room with one atomic.
__global__ void __launch_bounds__(kBlock) reserve_runs(Sorted sorted, Counter* counters) {
  using Scan = cub::BlockScan<int, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  __shared__ int block_first;
  await_previous_kernel();
  const auto bin = static_cast<int>(thread_index());
  const bool exists = bin < volume(sorted.bins);
  const int count = exists ? counters[bin].atoms : 0;
  int first, block_count;
  Scan(scratch).ExclusiveSum(count, first, block_count);
  if (threadIdx.x == 0) block_first = atomicAdd(&sorted.tally->atoms_placed, block_count);
  __syncthreads();
  if (!exists) return;
  sorted.record(bin, {block_first + first, count});
  counters[bin].atoms = 0;  // for the next launch
}

__global__ void place_atoms(Args args, Sorted sorted, const int* ranks) {
  await_previous_kernel();
  const std::int64_t atom = thread_index();
  if (atom >= args.atoms) return;
  const int rank = ranks[atom];
  const BinnedAtom binned = sorted.pack(args, atom);
  sorted.atoms[sorted.runs[binned.bin].first + rank] = binned.atom;
}

}  // namespace

Sort direct_sort(const Args& shapes, const Sorted& sorted) {
  const std::int64_t bins = volume(sorted.bins);
  const unsigned blocks = blocks_for(shapes.atoms, kBlock);
  const auto counters = std::make_shared<DeviceBuffer<Counter>>(std::vector<Counter>(bins));
  const auto ranks = std::make_shared<DeviceBuffer<int>>(shapes.atoms);
  return [=](const Args& args, Chain chain) {
    chain.launch(count_atoms, blocks, kBlock, 0, args, sorted, counters->data(), ranks->data());
    chain.launch(reserve_runs, blocks_for(bins, kBlock), kBlock, 0, sorted, counters->data());
    chain.launch(place_atoms, blocks, kBlock, 0, args, sorted, ranks->data());
  };
}

}  // namespace fourier
