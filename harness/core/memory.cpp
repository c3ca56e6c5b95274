#include "core/memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>

#include "core/spare_memory.hpp"
#include "ladder/errors.hpp"

namespace ladder {
namespace {

/// The bytes of all arrays, of which the system counts only those that have been touched.
std::atomic<std::size_t> allocated_bytes = 0;

std::atomic<bool> poisoning = false;

/// Calls `work(offset, length)` over `bytes`, on all cores if there are many.
template <class Work>
void in_chunks(std::size_t bytes, const Work& work) {
  if (bytes == 0) return;
  if (bytes <= 2 * kHugePage) return work(0, bytes);
#pragma omp parallel for
  for (std::size_t offset = 0; offset < bytes; offset += kHugePage) {
    work(offset, std::min(kHugePage, bytes - offset));
  }
}

class HostMemory : public Memory {
 public:
  Bytes allocate(std::size_t bytes) override {
    require_host_memory(static_cast<double>(bytes));
    const bool huge = bytes >= 2 * kHugePage;
    const std::align_val_t alignment{huge ? kHugePage : 256};
    auto* data = static_cast<std::byte*>(::operator new(bytes, alignment, std::nothrow));
    if (data == nullptr) {
      throw OutOfHostMemory(fmt::format("out of host memory: the system refused {:.3g} GB more",
                                        static_cast<double>(bytes) / 1e9));
    }
    if (huge) prefer_huge_pages(data, bytes);
    allocated_bytes += bytes;
    return {data, [=](std::byte* owned) {
              ::operator delete(owned, alignment);
              allocated_bytes -= bytes;
            }};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    in_chunks(bytes, [=](std::size_t offset, std::size_t length) {
      std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, length);
    });
  }

  void fill(void* to, std::byte value, std::size_t bytes) override {
    in_chunks(bytes, [=](std::size_t offset, std::size_t length) {
      std::fill_n(static_cast<std::byte*>(to) + offset, length, value);
    });
  }

  std::uint64_t digest(const void* from, std::size_t bytes) override {
    const auto* data = static_cast<const unsigned char*>(from);
    const std::size_t words = bytes / 8;
    std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (bytes > 2 * kHugePage)
    for (std::size_t i = 0; i < words; ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, data + 8 * i, 8);
      sum += digest_term(word, i);
    }
    for (std::size_t i = 8 * words; i < bytes; ++i) sum += digest_term(data[i], i);
    return sum;
  }
};

}  // namespace

Memory& host_memory() {
  static HostMemory memory;
  return memory;
}

void require_host_memory(double bytes) {
  // Asking the system takes longer than a small allocation.
  constexpr double kSmall = 16 << 20;
  if (bytes < kSmall) return;
  const double spare = spare_memory(static_cast<double>(allocated_bytes));
  if (bytes <= spare) return;
  throw OutOfHostMemory(
      fmt::format("out of host memory: this needs {:.1f} GB more, and {:.1f} GB are free",
                  bytes / 1e9, spare / 1e9));
}

ScratchPoison::ScratchPoison() {
  // glibc fills with the complement of the low byte, and takes 0 for "off".
  mallopt(M_PERTURB, 0x100 | (~kByte & 0xff));
  poisoning = true;
}

ScratchPoison::~ScratchPoison() {
  poisoning = false;
  mallopt(M_PERTURB, 0);
}

bool ScratchPoison::active() { return poisoning; }

void prefer_huge_pages(void* data, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr) madvise(data, bytes, MADV_HUGEPAGE);
}

}  // namespace ladder
