#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ladder/random.hpp"

namespace ladder {

/// Threads that first touch a large array should take this much each, so as not to share a page.
inline constexpr std::size_t kHugePage = 2 << 20;

using Bytes = std::shared_ptr<std::byte>;

/// Host or device memory. Every operation is complete when it returns.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Aligned to 256 bytes, and uninitialised.
  virtual Bytes allocate(std::size_t bytes) = 0;
  /// Either side may also be host memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// The same from and to the host, by the quickest means rather than those of a plain program.
  virtual void download(std::byte* to, const std::byte* from, std::size_t bytes) {
    copy(to, from, bytes);
  }
  virtual void upload(std::byte* to, const std::byte* from, std::size_t bytes) {
    copy(to, from, bytes);
  }
  virtual void fill(void* to, std::byte value, std::size_t bytes) = 0;
  /// The same for equal bytes in any memory. `from` is aligned to 8 bytes.
  virtual std::uint64_t digest(const void* from, std::size_t bytes) = 0;
};

Memory& host_memory();

/// Throws InputError unless this process can take `bytes` more. Linux would grant them, and kill
/// the process once it used them.
void require_host_memory(double bytes);

/// While one exists, fresh memory from malloc and from CUDA is filled with NaN bytes. Both usually
/// hand out zeros, which would hide a variant that forgets to clear its scratch.
class ScratchPoison {
 public:
  static constexpr int kByte = 0xff;

  ScratchPoison();
  ~ScratchPoison();
  ScratchPoison(const ScratchPoison&) = delete;
  ScratchPoison& operator=(const ScratchPoison&) = delete;

  static bool active();
};

/// Only a hint. Faulting a gigabyte in by small pages takes longer than filling it.
void prefer_huge_pages(void* data, std::size_t bytes);

/// A digest is the sum of these over the 8-byte words, and then over the bytes left over.
LADDER_HOST_DEVICE constexpr std::uint64_t digest_term(std::uint64_t word, std::uint64_t position) {
  return scramble(word + (position + 1) * kGoldenRatio);
}

}  // namespace ladder
