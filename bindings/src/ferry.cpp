#include "ferry.hpp"

#include <omp.h>
#include <algorithm>

#include <cstring>

namespace ladder::library {
namespace {

void copy_on_all_cores(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t kShare = 64 << 10;
#pragma omp parallel for
  for (std::size_t offset = 0; offset < bytes; offset += kShare) {
    std::memcpy(to + offset, from + offset, std::min(kShare, bytes - offset));
  }
}

}  // namespace

bool Ferry::pays_for(std::size_t bytes) { return bytes >= kPiece / 2 && omp_get_max_threads() > 1; }

void Ferry::upload(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const {
  for (std::size_t offset = 0; offset < bytes; offset += kPiece) {
    const Berth& berth = berth_for(offset);
    const std::size_t length = std::min(kPiece, bytes - offset);
    check(cudaEventSynchronize(berth.crossed.get()));
    copy_on_all_cores(berth.piece.data(), from + offset, length);
    check(cudaMemcpyAsync(to + offset, berth.piece.data(), length, cudaMemcpyDefault, stream));
    check(cudaEventRecord(berth.crossed.get(), stream));
  }
}

void Ferry::download(std::byte* to, const std::byte* from, std::size_t bytes, Stream stream) const {
  const auto length_at = [&](std::size_t offset) { return std::min(kPiece, bytes - offset); };
  const auto send_for = [&](std::size_t offset) {
    const Berth& berth = berth_for(offset);
    check(cudaMemcpyAsync(berth.piece.data(), from + offset, length_at(offset), cudaMemcpyDefault,
                          stream));
    check(cudaEventRecord(berth.crossed.get(), stream));
  };
  send_for(0);
  for (std::size_t offset = 0; offset < bytes; offset += kPiece) {
    if (offset + kPiece < bytes) send_for(offset + kPiece);
    const Berth& berth = berth_for(offset);
    check(cudaEventSynchronize(berth.crossed.get()));
    copy_on_all_cores(to + offset, berth.piece.data(), length_at(offset));
  }
}

}  // namespace ladder::library
