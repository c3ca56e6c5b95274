#include "check/arena.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/instance.hpp"

namespace ladder {

Arena::Arena(Memory& memory, const Problem& problem, const Instance& instance,
             std::size_t guard_bytes)
    : memory_(memory),
      problem_(problem),
      guard_bytes_(guard_bytes),
      call_(shapes_call(problem, instance)) {
  for (const auto& [name, array] : instance.inputs) inputs_[name] = allocate(array.bytes());
  for (auto& [name, slot] : call_.inputs) {
    if (slot.present) slot.data = inputs_.at(name).data;
  }
  for (auto& [name, slot] : call_.outputs) {
    outputs_[name] = allocate(slot.size * slot.type.bytes);
    slot.data = outputs_[name].data;
  }
}

Arena::Buffer Arena::allocate(std::size_t bytes) {
  const Bytes allocation = memory_.allocate(bytes + 2 * guard_bytes_);
  return {allocation, allocation.get() + guard_bytes_, bytes};
}

void Arena::fill_guards(Buffer& buffer, std::byte value) {
  buffer.guard = value;
  memory_.fill(buffer.data - guard_bytes_, value, guard_bytes_);
  memory_.fill(buffer.data + buffer.bytes, value, guard_bytes_);
}

void Arena::load(const Instance& instance, std::size_t variation) {
  // A read past an input should spoil the answer, which the first three poisons do.
  for (auto& [name, buffer] : inputs_) {
    memory_.upload(buffer.data, instance.inputs.at(name).data(), buffer.bytes);
    buffer.loaded_digest = memory_.digest(buffer.data, buffer.bytes);
    fill_guards(buffer, kPoisons[variation % 3].byte);
  }
  // No two bands are alike, so that copying one onto another shows. As floats they are large, to
  // spoil a read, and then small, so that adding to them is not rounded away.
  int value = variation % 2 == 0 ? 0x50 : 0x20;
  for (auto& [name, buffer] : outputs_) fill_guards(buffer, static_cast<std::byte>(value++));
}

void Arena::reset_outputs(const Poison& poison) {
  for (const Output& output : problem_.outputs) {
    const Buffer& buffer = outputs_.at(output.name);
    if (output.in_place) {
      memory_.copy(buffer.data, inputs_.at(output.name).data, buffer.bytes);
    } else {
      memory_.fill(buffer.data, poison.byte, buffer.bytes);
    }
  }
}

void Arena::take_output(const std::string& name, void* data) {
  const Buffer& output = outputs_.at(name);
  const auto* const start = static_cast<std::byte*>(data);
  if (start == output.data || output.bytes == 0) return;
  for (const auto* buffers : {&inputs_, &outputs_}) {
    for (const auto& [other, buffer] : *buffers) {
      if (start >= buffer.data + buffer.bytes || start + output.bytes <= buffer.data) continue;
      throw VariantError(
          fmt::format("what it returns for '{}' is only a view of '{}'", name, other));
    }
  }
  memory_.copy(output.data, data, output.bytes);
  memory_.fill(data, kPoisons.front().byte, output.bytes);
}

void Arena::read_outputs(const Arrays& outputs) const {
  for (const auto& [name, buffer] : outputs_) {
    memory_.download(outputs.at(name).data(), buffer.data, buffer.bytes);
  }
}

std::uint64_t Arena::digest_outputs() const {
  std::uint64_t digest = 0;
  for (const Output& output : problem_.outputs) {
    const Buffer& buffer = outputs_.at(output.name);
    digest = scramble(digest) + memory_.digest(buffer.data, buffer.bytes);
  }
  return digest;
}

std::optional<std::string> Arena::find_overrun(const Buffer& buffer,
                                               const std::string& what) const {
  if (guard_bytes_ == 0) return {};
  std::vector<std::byte> band(guard_bytes_);
  const auto damaged = [&](const std::byte* start) {
    memory_.copy(band.data(), start, guard_bytes_);
    return band[0] != buffer.guard ||
           std::memcmp(band.data(), band.data() + 1, guard_bytes_ - 1) != 0;
  };
  if (damaged(buffer.data - guard_bytes_)) return "it wrote out of bounds, before " + what;
  if (damaged(buffer.data + buffer.bytes)) return "it wrote out of bounds, after " + what;
  return {};
}

std::optional<std::string> Arena::find_damage() const {
  for (const auto& [name, buffer] : outputs_) {
    if (auto overrun = find_overrun(buffer, "output '" + name + "'")) return overrun;
  }
  for (const auto& [name, buffer] : inputs_) {
    if (auto overrun = find_overrun(buffer, "input '" + name + "'")) return overrun;
    if (memory_.digest(buffer.data, buffer.bytes) != buffer.loaded_digest) {
      return "it changed input '" + name + "'";
    }
  }
  return {};
}

}  // namespace ladder
