#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/memory.hpp"
#include "ladder/call.hpp"
#include "ladder/problem.hpp"

namespace ladder {

/// As floats, the first is NaN and the second huge. A kernel that ignores one trips on the other.
inline constexpr std::byte kNanPoison{0xff};
inline constexpr std::byte kHugePoison{0x7f};
inline constexpr std::size_t kGuardBytes = 64 << 10;

/// The arrays of an instance in one memory, each between two guard bands. Their addresses never
/// change, so a prepared launcher can be given other inputs without knowing.
class Arena {
 public:
  Arena(Memory& memory, const Problem& problem, const Instance& instance, std::size_t guard_bytes);

  const Call& call() const { return call_; }

  /// Copies the inputs in and poisons the guard bands.
  void load(const Instance& instance, std::byte poison);
  /// Poisons the outputs, and restores those that work in place.
  void reset_outputs();
  /// Copies the outputs into arrays of their shapes.
  void read_outputs(const Arrays& outputs) const;
  std::uint64_t digest_outputs() const;
  /// What has been written since load() that should not have been.
  std::optional<std::string> find_damage() const;

 private:
  struct Buffer {
    Bytes allocation;
    std::byte* data = nullptr;
    std::size_t bytes = 0;
    std::uint64_t loaded_digest = 0;
  };

  Buffer allocate(std::size_t bytes);
  void poison_guards(const Buffer& buffer);
  std::optional<std::string> find_overrun(const Buffer& buffer, const std::string& what) const;

  Memory& memory_;
  const Problem& problem_;
  std::size_t guard_bytes_;
  std::byte poison_ = kNanPoison;
  std::map<std::string, Buffer> inputs_;
  std::map<std::string, Buffer> outputs_;
  Call call_;
};

}  // namespace ladder
