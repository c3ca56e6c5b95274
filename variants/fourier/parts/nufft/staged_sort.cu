// A sort in two moves, each among few enough groups that a batch leaves in long runs: first into
// buckets of bins, then, a block to a bucket, into bins. Bucket b holds the bins b, b + buckets,
// ..., so that a cluster of atoms is shared among all the buckets. Where bins are few, each is
// a bucket, and the first move is the whole sort.
#include "ladder/kernel_tools.cuh"
#include "variants/fourier/parts/nufft/regroup.cuh"

namespace fourier {
namespace {

constexpr int kThreads = Regrouper::kThreads;
constexpr int kBlocksPerMultiprocessor = 2;
constexpr int kMaxBins = (Regrouper::kGroups - 1) * (Regrouper::kGroups - 1);
static_assert(kOneMoveBins <= Regrouper::kGroups);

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

extern __shared__ Regrouper regroupers[];

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    count_buckets(Args args, Sorted sorted, Staging staging) {
  __shared__ int counts[Regrouper::kGroups];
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
  Regrouper& regrouper = regroupers[0];
  // Every block scans the few counts for itself, which saves a launch.
  Regrouper::Own sizes, firsts;
  for (int i = 0; i < Regrouper::kGroupsPerThread; ++i) {
    sizes[i] = staging.buckets[Regrouper::own_group(i)].count;
  }
  regrouper.scan(sizes, firsts);
  for (int i = 0; i < Regrouper::kGroupsPerThread && blockIdx.x == 0; ++i) {
    staging.buckets[Regrouper::own_group(i)].first = firsts[i];
  }

  for (int batch = blockIdx.x; batch < ladder::ceil_div(args.atoms, Regrouper::kBatch);
       batch += gridDim.x) {
    const int first = batch * Regrouper::kBatch;
    const std::int64_t next = first + std::int64_t{gridDim.x} * Regrouper::kBatch;
    if (next + Regrouper::kBatch <= args.atoms) {
      const int bytes = args.point_bytes();
      prefetch(static_cast<const char*>(args.points) + next * bytes, Regrouper::kBatch * bytes);
    }
    regrouper.move(
        min(Regrouper::kBatch, static_cast<int>(args.atoms) - first),
        [&](int i) {
          const BinnedAtom binned = sorted.pack(args, first + i);
          return Regrouper::Item{binned.atom,
                                 {static_cast<std::uint16_t>(binned.bin % staging.bucket_count),
                                  static_cast<std::uint16_t>(binned.bin / staging.bucket_count)}};
        },
        [&](int i, int size) {
          return firsts[i] + atomicAdd(&staging.buckets[Regrouper::own_group(i)].claimed, size);
        },
        [&](int place, const Regrouper::Item& item) {
          staging.atoms[place] = item.atom;
          if (staging.digits != nullptr) staging.digits[place] = item.label.note;
        });
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    move_to_bins(Sorted sorted, Staging staging) {
  await_previous_kernel();
  Regrouper& regrouper = regroupers[0];
  const Bucket bucket = staging.buckets[blockIdx.x];
  const SortedAtom* const atoms = staging.atoms + bucket.first;
  const std::uint16_t* const digits = staging.digits + bucket.first;

  regrouper.clear_counts();
  if (threadIdx.x == 0) staging.buckets[blockIdx.x] = {};
#pragma unroll 8
  for (int i = threadIdx.x; i < bucket.count; i += kThreads) {
    atomicAdd(&regrouper.counts[digits[i]], 1);
  }
  __syncthreads();
  Regrouper::Own sizes, cursors;
  for (int i = 0; i < Regrouper::kGroupsPerThread; ++i) {
    sizes[i] = regrouper.counts[Regrouper::own_group(i)];
  }
  regrouper.scan(sizes, cursors);
  for (int i = 0; i < Regrouper::kGroupsPerThread; ++i) {
    cursors[i] += bucket.first;
    const int bin = Regrouper::own_group(i) * staging.bucket_count + blockIdx.x;
    if (bin < volume(sorted.bins)) sorted.record(bin, {cursors[i], sizes[i]});
  }

  for (int first = 0; first < bucket.count; first += Regrouper::kBatch) {
    regrouper.move(
        min(Regrouper::kBatch, bucket.count - first),
        [&](int i) {
          return Regrouper::Item{atoms[first + i], {digits[first + i]}};
        },
        [&](int i, int size) { return (cursors[i] += size) - size; },
        [&](int place, const Regrouper::Item& item) { sorted.atoms[place] = item.atom; });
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
  return std::min<std::int64_t>(waves * resident, Regrouper::kGroups) - 1;
}

}  // namespace

Sort staged_sort(const Args& shapes, const Sorted& sorted, const ladder::Card& card) {
  if (volume(sorted.bins) > kMaxBins || sizeof(Regrouper) > card.shared_bytes_per_block) {
    return direct_sort(shapes, sorted);
  }
  const auto allow_shared = [](auto kernel) {
    ladder::allow_shared_bytes(kernel, sizeof(Regrouper));
  };
  allow_shared(move_to_buckets);
  allow_shared(move_to_bins);
  const int resident = kBlocksPerMultiprocessor * card.multiprocessors;
  const std::int64_t bins = volume(sorted.bins);
  const bool one_move = bins <= kOneMoveBins;
  const unsigned bucket_count = one_move ? bins : choose_bucket_count(bins, resident);
  const unsigned blocks = std::min<unsigned>(resident, blocks_for(shapes.atoms, Regrouper::kBatch));

  const std::int64_t staged_atoms = one_move ? 0 : shapes.atoms;
  const auto buckets =
      std::make_shared<DeviceBuffer<Bucket>>(std::vector<Bucket>(Regrouper::kGroups));
  const auto atoms = std::make_shared<DeviceBuffer<SortedAtom>>(staged_atoms);
  const auto digits = std::make_shared<DeviceBuffer<std::uint16_t>>(staged_atoms);
  return [=](const Args& args, Chain chain) {
    const Staging staging{bucket_count, buckets->data(), one_move ? sorted.atoms : atoms->data(),
                          one_move ? nullptr : digits->data()};
    chain.launch(count_buckets, blocks, kThreads, 0, args, sorted, staging);
    chain.launch(move_to_buckets, blocks, kThreads, sizeof(Regrouper), args, sorted, staging);
    if (one_move) {
      chain.launch(record_buckets, blocks_for(bins, kWarpSize), kWarpSize, 0, sorted, staging);
    } else {
      chain.launch(move_to_bins, bucket_count, kThreads, sizeof(Regrouper), sorted, staging);
    }
  };
}

}  // namespace fourier
