#include <algorithm>

#include "gpu/check_kernels.hpp"
#include "ladder/cuda.cuh"

namespace ladder {
namespace {

using Word = unsigned long long;

constexpr int kBlock = 256;
/// About 0.3 ms, in which the host can enqueue some dozens of launches.
constexpr long long kStallCycles = 600'000;

__global__ void add_digest(const unsigned char* data, std::size_t bytes, Word* sum) {
  const std::size_t first = std::size_t{blockIdx.x} * kBlock + threadIdx.x, words = bytes / 8;
  Word mine = 0;
#pragma unroll 4
  for (std::size_t i = first; i < words; i += std::size_t{gridDim.x} * kBlock) {
    mine += digest_term(reinterpret_cast<const std::uint64_t*>(data)[i], i);
  }
  if (const std::size_t i = 8 * words + first; i < bytes) mine += digest_term(data[i], i);
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    mine += __shfl_xor_sync(kFullWarp, mine, distance);
  }
  if (threadIdx.x % kWarpSize == 0) atomicAdd(sum, mine);
}

/// Doubles that are not negative are ordered as their bits are.
__device__ void raise_to(double* greatest, double value) {
  if (value > *greatest) atomicMax(reinterpret_cast<Word*>(greatest), __double_as_longlong(value));
}

__global__ void merge_deviation(ArrayPair arrays, Deviation* worst) {
  Deviation mine;
  for (std::int64_t i = std::int64_t{blockIdx.x} * kBlock + threadIdx.x; i < arrays.size;
       i += std::int64_t{gridDim.x} * kBlock) {
    mine.merge(arrays.deviation_at(i));
  }
  raise_to(&worst->absolute, mine.absolute);
  raise_to(&worst->relative, mine.relative);
  if (mine.first_wrong < worst->first_wrong) {
    atomicMin(reinterpret_cast<Word*>(&worst->first_wrong), mine.first_wrong);
  }
}

__global__ void stall(int shared_words) {
  extern __shared__ volatile int shared[];
  for (int i = threadIdx.x; i < shared_words; i += blockDim.x) shared[i] = -1;
  const long long start = clock64();
  while (clock64() - start < kStallCycles) continue;
}

unsigned looping_blocks(std::int64_t items, const Card& card) {
  return std::min<std::int64_t>(ceil_div(items + 1, 8 * kBlock), 8 * card.multiprocessors);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

}  // namespace

void enqueue_digest(const void* data, std::size_t bytes, std::uint64_t* sum, const Card& card,
                    Stream stream) {
  add_digest<<<looping_blocks(bytes / 8, card), kBlock, 0, stream>>>(
      static_cast<const unsigned char*>(data), bytes, reinterpret_cast<Word*>(sum));
  check(cudaGetLastError());
}

void enqueue_deviation(const ArrayPair& arrays, Deviation* worst, const Card& card, Stream stream) {
  merge_deviation<<<looping_blocks(arrays.size, card), kBlock, 0, stream>>>(arrays, worst);
  check(cudaGetLastError());
}

void enqueue_stall(Stream stream) {
  stall<<<1, 1, 0, stream>>>(0);
  check(cudaGetLastError());
}

void enqueue_stall_of_whole_card(const Card& card, Stream stream) {
  const int blocks_each = attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / kBlock;
  const int shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / blocks_each -
                           attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  const int words = shared_bytes / 256 * 64;
  stall<<<blocks_each * card.multiprocessors, kBlock, words * sizeof(int), stream>>>(words);
  check(cudaGetLastError());
}

}  // namespace ladder
