#include "gpu/staging.hpp"

#include <omp.h>

#include <algorithm>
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

bool PinnedStaging::pays_for(std::size_t bytes) {
  return bytes >= kChunk / 2 && omp_get_max_threads() > 1;
}

void PinnedStaging::upload(std::byte* to, const std::byte* from, std::size_t bytes,
                           Stream stream) const {
  for (std::size_t offset = 0; offset < bytes; offset += kChunk) {
    const Buffer& buffer = buffer_for(offset);
    const std::size_t length = std::min(kChunk, bytes - offset);
    check(cudaEventSynchronize(buffer.copied.get()));
    copy_on_all_cores(buffer.chunk.data(), from + offset, length);
    check(cudaMemcpyAsync(to + offset, buffer.chunk.data(), length, cudaMemcpyDefault, stream));
    check(cudaEventRecord(buffer.copied.get(), stream));
  }
}

void PinnedStaging::download(std::byte* to, const std::byte* from, std::size_t bytes,
                             Stream stream) const {
  const auto length_at = [&](std::size_t offset) { return std::min(kChunk, bytes - offset); };
  const auto request = [&](std::size_t offset) {
    const Buffer& buffer = buffer_for(offset);
    check(cudaMemcpyAsync(buffer.chunk.data(), from + offset, length_at(offset), cudaMemcpyDefault,
                          stream));
    check(cudaEventRecord(buffer.copied.get(), stream));
  };
  request(0);
  for (std::size_t offset = 0; offset < bytes; offset += kChunk) {
    if (offset + kChunk < bytes) request(offset + kChunk);
    const Buffer& buffer = buffer_for(offset);
    check(cudaEventSynchronize(buffer.copied.get()));
    copy_on_all_cores(to + offset, buffer.chunk.data(), length_at(offset));
  }
}

}  // namespace ladder
