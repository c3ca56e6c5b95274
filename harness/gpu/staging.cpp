#include "gpu/staging.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace ladder {
namespace {

void copy_on_all_cores(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t kPerThread = 64 << 10;
#pragma omp parallel for
  for (std::size_t offset = 0; offset < bytes; offset += kPerThread) {
    std::memcpy(to + offset, from + offset, std::min(kPerThread, bytes - offset));
  }
}

}  // namespace

std::size_t PinnedStaging::prepare(std::size_t bytes) {
  // Long chunks hide the cost of their calls, and short ones fill the pipeline sooner.
  constexpr std::size_t kShortest = 1 << 20, kLongest = 8 << 20, kChunks = 6;
  if (bytes < kShortest || omp_get_max_threads() == 1) return 0;
  const std::size_t chunk = std::clamp(std::bit_floor(bytes / kChunks), kShortest, kLongest);
  if (chunk <= capacity_) return chunk;
  capacity_ = 0;
  for (std::optional<Buffer>& buffer : ring_) {
    if (buffer) check(cudaEventSynchronize(buffer->copied.get()));
    buffer = Buffer{PinnedBuffer<std::byte>(static_cast<std::int64_t>(chunk))};
  }
  return capacity_ = chunk;
}

void PinnedStaging::upload(void* to, const void* from, std::size_t bytes, Stream stream) {
  const std::size_t chunk = prepare(bytes);
  if (chunk == 0) return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  for (std::size_t offset = 0; offset < bytes; offset += chunk) {
    const Buffer& buffer = ring_[offset / chunk % ring_.size()].value();
    const std::size_t length = std::min(chunk, bytes - offset);
    check(cudaEventSynchronize(buffer.copied.get()));
    copy_on_all_cores(buffer.chunk.data(), static_cast<const std::byte*>(from) + offset, length);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + offset, buffer.chunk.data(), length,
                          cudaMemcpyDefault, stream));
    check(cudaEventRecord(buffer.copied.get(), stream));
  }
}

void PinnedStaging::download(void* to, const void* from, std::size_t bytes, Stream stream) {
  const std::size_t chunk = prepare(bytes);
  if (chunk == 0) return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  std::size_t requested = 0;
  for (std::size_t offset = 0; offset < bytes; offset += chunk) {
    for (; requested < std::min(bytes, offset + ring_.size() * chunk); requested += chunk) {
      const Buffer& free = ring_[requested / chunk % ring_.size()].value();
      check(cudaMemcpyAsync(free.chunk.data(), static_cast<const std::byte*>(from) + requested,
                            std::min(chunk, bytes - requested), cudaMemcpyDefault, stream));
      check(cudaEventRecord(free.copied.get(), stream));
    }
    const Buffer& buffer = ring_[offset / chunk % ring_.size()].value();
    check(cudaEventSynchronize(buffer.copied.get()));
    copy_on_all_cores(static_cast<std::byte*>(to) + offset, buffer.chunk.data(),
                      std::min(chunk, bytes - offset));
  }
}

}  // namespace ladder
