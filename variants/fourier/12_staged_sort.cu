// The sort of `pruned_fft` sends each atom to its own place in memory, a write request for every
// 16 bytes. Here blocks group atoms in shared memory first, and write whole runs. Watch: the sort
// kernels' time, and sectors per request.
//
// It is a radix sort in two passes, each among few enough groups that a batch leaves in long runs:
// first into buckets of bins, then, a block to a bucket, into bins. Bucket b holds the bins b,
// b + buckets, ..., so that a cluster of atoms is shared among all the buckets. Where bins are few,
// each is a bucket, and the first pass is the whole sort.
#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <memory>

#include "variants/fourier/parts/nufft/sort.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

/// Orders a batch of atoms by group (a multisplit), so that each group leaves as one run. It lives
/// in shared memory, and its methods are called by the whole block.
struct Multisplit {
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
    std::uint16_t payload;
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

constexpr int kThreads = Multisplit::kThreads;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kMaxBins = (Multisplit::kGroups - 1) * (Multisplit::kGroups - 1);
static_assert(kOnePassBins <= Multisplit::kGroups);

/// Atomics on one sector of memory queue up, so each bucket gets its own.
struct alignas(32) Bucket {
  /// These two are zero between launches.
  int count;
  int claimed;
  int first;
};

struct Staging {
  unsigned bucket_count;
  Bucket* buckets;
  SortedAtom* atoms;
  /// Which of its bucket's bins each atom is in. Null where a bucket is one bin.
  std::uint16_t* digits;
};

/// Asks L2 for `bytes` from `start`, so that they arrive while the block works on the batch before.
__device__ void prefetch(const void* start, int bytes) {
  constexpr int kLine = 128;
  for (int at = threadIdx.x * kLine; at < bytes; at += kThreads * kLine) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(start) + at));
  }
}

extern __shared__ Multisplit dynamic_shared[];

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    count_buckets(Args args, Sorted sorted, Staging staging) {
  __shared__ int counts[Multisplit::kGroups];
  await_previous_kernel();
  sorted.tally->start();
  for (int b = threadIdx.x; b < staging.bucket_count; b += kThreads) counts[b] = 0;
  __syncthreads();
  constexpr int kInFlight = 4;
  const std::int64_t stride = gridDim.x * kThreads;
  for (std::int64_t first = thread_index(); first < args.atoms; first += kInFlight * stride) {
    int bins[kInFlight];
#pragma unroll
    for (int j = 0; j < kInFlight; ++j) {
      bins[j] = sorted.bin_of(args, min(first + j * stride, args.atoms - 1));
    }
#pragma unroll
    for (int j = 0; j < kInFlight; ++j) {
      if (first + j * stride < args.atoms) atomicAdd(&counts[bins[j] % staging.bucket_count], 1);
    }
  }
  __syncthreads();
  for (int b = threadIdx.x; b < staging.bucket_count; b += kThreads) {
    if (counts[b] > 0) atomicAdd(&staging.buckets[b].count, counts[b]);
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    move_to_buckets(Args args, Sorted sorted, Staging staging) {
  await_previous_kernel();
  Multisplit& multisplit = dynamic_shared[0];
  // Every block scans the few counts for itself, which saves a launch.
  Multisplit::Own sizes, firsts;
  for (int i = 0; i < Multisplit::kGroupsPerThread; ++i) {
    sizes[i] = staging.buckets[Multisplit::own_group(i)].count;
  }
  multisplit.scan(sizes, firsts);
  for (int i = 0; i < Multisplit::kGroupsPerThread && blockIdx.x == 0; ++i) {
    staging.buckets[Multisplit::own_group(i)].first = firsts[i];
  }

  for (int batch = blockIdx.x; batch < ladder::ceil_div(args.atoms, Multisplit::kBatch);
       batch += gridDim.x) {
    const int first = batch * Multisplit::kBatch;
    const std::int64_t next = first + std::int64_t{gridDim.x} * Multisplit::kBatch;
    if (next + Multisplit::kBatch <= args.atoms) {
      const int bytes = args.point_bytes();
      prefetch(static_cast<const char*>(args.points) + next * bytes, Multisplit::kBatch * bytes);
    }
    multisplit.move(
        min(Multisplit::kBatch, static_cast<int>(args.atoms) - first),
        [&](int i) {
          const BinnedAtom binned = sorted.pack(args, first + i);
          return Multisplit::Item{binned.atom,
                                  {static_cast<std::uint16_t>(binned.bin % staging.bucket_count),
                                   static_cast<std::uint16_t>(binned.bin / staging.bucket_count)}};
        },
        [&](int i, int size) {
          return firsts[i] + atomicAdd(&staging.buckets[Multisplit::own_group(i)].claimed, size);
        },
        [&](int place, const Multisplit::Item& item) {
          staging.atoms[place] = item.atom;
          if (staging.digits != nullptr) staging.digits[place] = item.label.payload;
        });
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    move_to_bins(Sorted sorted, Staging staging) {
  await_previous_kernel();
  Multisplit& multisplit = dynamic_shared[0];
  const Bucket bucket = staging.buckets[blockIdx.x];
  const SortedAtom* const atoms = staging.atoms + bucket.first;
  const std::uint16_t* const digits = staging.digits + bucket.first;

  multisplit.clear_counts();
  if (threadIdx.x == 0) staging.buckets[blockIdx.x] = {};
#pragma unroll 8
  for (int i = threadIdx.x; i < bucket.count; i += kThreads) {
    atomicAdd(&multisplit.counts[digits[i]], 1);
  }
  __syncthreads();
  Multisplit::Own sizes, cursors;
  for (int i = 0; i < Multisplit::kGroupsPerThread; ++i) {
    sizes[i] = multisplit.counts[Multisplit::own_group(i)];
  }
  multisplit.scan(sizes, cursors);
  for (int i = 0; i < Multisplit::kGroupsPerThread; ++i) {
    cursors[i] += bucket.first;
    const int bin = Multisplit::own_group(i) * staging.bucket_count + blockIdx.x;
    if (bin < volume(sorted.bins)) sorted.record(bin, {cursors[i], sizes[i]});
  }

  for (int first = 0; first < bucket.count; first += Multisplit::kBatch) {
    multisplit.move(
        min(Multisplit::kBatch, bucket.count - first),
        [&](int i) { return Multisplit::Item{atoms[first + i], {digits[first + i]}}; },
        [&](int i, int size) { return (cursors[i] += size) - size; },
        [&](int place, const Multisplit::Item& item) { sorted.atoms[place] = item.atom; });
  }
}

/// Takes the place of move_to_bins where a bucket is one bin.
__global__ void record_buckets(Sorted sorted, Staging staging) {
  await_previous_kernel();
  const auto bin = static_cast<int>(thread_index());
  if (bin >= staging.bucket_count) return;
  sorted.record(bin, {staging.buckets[bin].first, staging.buckets[bin].count});
  staging.buckets[bin] = {};
}

/// About as many buckets as bins in each, in whole waves of blocks. An odd number does not fall
/// into step with the rows of bins.
unsigned choose_bucket_count(std::int64_t bins, int resident) {
  const auto root = static_cast<int>(std::ceil(std::sqrt(bins)));
  const std::int64_t waves = ladder::ceil_div(root + 1, resident);
  return std::min<std::int64_t>(waves * resident, Multisplit::kGroups) - 1;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {.sort = staged_sort, .spread = gather, .fft = pruned_fft});
}

const AddVariant variant({.name = "staged_sort",
                          .parent = "pruned_fft",
                          .change = "the sort writes runs from shared memory",
                          .techniques = {"coalesced", "on_chip"},
                          .cost = exact_cost,
                          .sources = with_pipeline({"09_tensor_scatter.cu", "10_tensor_gather.cu",
                                                    "11_pruned_fft.cu"})},
                         prepare);

}  // namespace

Kernels staged_sort(const Args& shapes, const Sorted& sorted, const ladder::Card& card) {
  if (volume(sorted.bins) > kMaxBins || sizeof(Multisplit) > card.shared_bytes_per_block) {
    return direct_sort(shapes, sorted, card);
  }
  const auto allow_shared = [](auto kernel) {
    ladder::allow_shared_bytes(kernel, sizeof(Multisplit));
  };
  allow_shared(move_to_buckets);
  allow_shared(move_to_bins);
  const int resident = kBlocksPerMultiprocessor * card.multiprocessors;
  const std::int64_t bins = volume(sorted.bins);
  const bool one_pass = bins <= kOnePassBins;
  const unsigned bucket_count = one_pass ? bins : choose_bucket_count(bins, resident);
  const unsigned blocks =
      std::min<unsigned>(resident, blocks_for(shapes.atoms, Multisplit::kBatch));

  const std::int64_t staged_atoms = one_pass ? 0 : shapes.atoms;
  const auto buckets =
      std::make_shared<DeviceBuffer<Bucket>>(std::vector<Bucket>(Multisplit::kGroups));
  const auto atoms = std::make_shared<DeviceBuffer<SortedAtom>>(staged_atoms);
  const auto digits = std::make_shared<DeviceBuffer<std::uint16_t>>(staged_atoms);
  return [=](const Args& args, Chain chain) {
    const Staging staging{bucket_count, buckets->data(), one_pass ? sorted.atoms : atoms->data(),
                          one_pass ? nullptr : digits->data()};
    chain.launch(count_buckets, blocks, kThreads, 0, args, sorted, staging);
    chain.launch(move_to_buckets, blocks, kThreads, sizeof(Multisplit), args, sorted, staging);
    if (one_pass) {
      chain.launch(record_buckets, blocks_for(bins, kWarpSize), kWarpSize, 0, sorted, staging);
    } else {
      chain.launch(move_to_bins, bucket_count, kThreads, sizeof(Multisplit), sorted, staging);
    }
  };
}

}  // namespace fourier
