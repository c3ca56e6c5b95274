#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/memory.hpp"
#include "ladder/call.hpp"
#include "ladder/problem.hpp"

namespace ladder {

/// A byte to fill an array with, so that an element that is not written shows.
struct Poison {
  std::byte byte;
  const char* description;
};

/// Whatever the type, one of them spoils a sum, a maximum or a minimum that starts from it.
inline constexpr std::array<Poison, 5> kPoisons = {
    {{std::byte{0xff}, "NaN or -1"},
     {std::byte{0x7b}, "huge"},
     {std::byte{0xfb}, "huge and negative"},
     {std::byte{0x00}, "zero"},
     {std::byte{0x80}, "tiny or the least integer"}}};

inline constexpr std::size_t kGuardBytes = 64 << 10;

/// The arrays of an instance in one memory, each between two guard bands. Their addresses never
/// change, so a prepared launcher can be given other inputs without knowing.
class Arena {
 public:
  Arena(Memory& memory, const Problem& problem, const Instance& instance, std::size_t guard_bytes);

  const Call& call() const { return call_; }

  /// Copies the inputs in and fills the guard bands, with other bytes for each `variation`.
  void load(const Instance& instance, std::size_t variation = 0);
  /// Poisons the outputs, and restores those that work in place.
  void reset_outputs(const Poison& poison);
  /// Copies an output from where a variant left it, and poisons that, so that no later launch finds
  /// the answer there. Throws VariantError if it lies in another of the arrays.
  void take_output(const std::string& name, void* data);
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
    std::byte guard = {};
    std::uint64_t loaded_digest = 0;
  };

  Buffer allocate(std::size_t bytes);
  void fill_guards(Buffer& buffer, std::byte value);
  std::optional<std::string> find_overrun(const Buffer& buffer, const std::string& what) const;

  Memory& memory_;
  const Problem& problem_;
  std::size_t guard_bytes_;
  std::map<std::string, Buffer> inputs_;
  std::map<std::string, Buffer> outputs_;
  Call call_;
};

}  // namespace ladder
