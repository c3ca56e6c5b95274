#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ladder/random.hpp"

namespace ladder {

using Bytes = std::shared_ptr<std::byte>;

/// Host or device memory. Every operation is complete when it returns.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Aligned to 256 bytes, and uninitialised.
  virtual Bytes allocate(std::size_t bytes) = 0;
  /// Either side may also be host memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, std::byte value, std::size_t bytes) = 0;
  /// The same for equal bytes in any memory. `from` is aligned to 8 bytes.
  virtual std::uint64_t digest(const void* from, std::size_t bytes) = 0;
};

Memory& host_memory();

/// Throws InputError if `bytes` is more than this machine has.
void require_host_memory(double bytes);

/// A digest is the sum of these over the 8-byte words, and then over the bytes left over.
LADDER_HOST_DEVICE constexpr std::uint64_t digest_term(std::uint64_t word, std::uint64_t position) {
  return scramble(word + (position + 1) * kGoldenRatio);
}

}  // namespace ladder
