#include "run_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/memory.hpp"
#include "status.hpp"

namespace ladder::library {
namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

void set_pointer(void* field, const void* to) { std::memcpy(field, &to, sizeof to); }

RunArray::RunArray(ArraySpec spec, bool is_output, void* field)
    : spec_(std::move(spec)),
      is_output_(is_output),
      field_(field),
      bytes_(spec_.planned ? element_count(spec_.shape) * spec_.type.bytes : 0) {}

void RunArray::accept(const void* given, const Locator& locate, const Device* device,
                      bool takes_device) {
  if (given != nullptr && !spec_.planned) {
    throw InputError(
        fmt::format("'{0}' must be NULL, as the plan was made without has_{0}", spec_.name));
  }
  if (bytes_ > 0 && !spec_.if_null) require_pointer(given, spec_.name);
  given_ = bytes_ > 0 ? static_cast<std::byte*>(const_cast<void*>(given)) : nullptr;
  on_host_ = false;
  buffered_ = bytes_ > 0;
  if (given_ == nullptr) return;

  const Location location = locate(given);
  kind_ = location.kind;
  if (kind_ == Location::device && !takes_device) {
    throw InputError(
        fmt::format("'{}' is in device memory, which needs a plan for LADDER_DEVICE", spec_.name));
  }
  const bool on_card = kind_ == Location::device && location.ordinal == device->ordinal();
  on_host_ = !takes_device || kind_ == Location::pageable || kind_ == Location::pinned;
  const bool in_reach = device == nullptr || on_card || (kind_ == Location::managed && !on_host_);
  buffered_ = !in_reach || address_of(given) % spec_.alignment != 0;
}

void RunArray::avoid_overlap(const RunArray& other) {
  if (!is_output_ || &other == this || given_ == nullptr || other.given_ == nullptr) return;
  const std::uintptr_t mine = address_of(given_), theirs = address_of(other.given_);
  if (mine >= theirs + other.bytes_ || theirs >= mine + bytes_) return;
  if (other.is_output_) {
    throw InputError(fmt::format("'{}' and '{}' overlap", spec_.name, other.spec_.name));
  }
  buffered_ = true;
}

void RunArray::allocate(const Device* device) {
  if (buffer_ || bytes_ == 0) return;
  buffer_ = device != nullptr ? device->allocate(bytes_) : host_memory().allocate(bytes_);
}

void RunArray::before_launch(const Device* device, Stream stream) {
  if (buffered_) allocate(device);
  set_pointer(field_, buffered_ ? buffer_.get() : given_);
  if (!buffered_ || is_output_) return;
  if (given_ != nullptr) {
    filled_ = false;
    copy(device, buffer_.get(), given_, stream);
  } else if (needs_filling()) {
    const View<float> values{reinterpret_cast<float*>(buffer_.get()), size()};
    const float value = spec_.if_null.value_or(0);
    if (device != nullptr) {
      device->enqueue_fill(values, value, stream);
    } else {
      std::ranges::fill(values, value);
    }
    filled_ = true;
  }
}

void RunArray::after_launch(const Device* device, Stream stream) const {
  if (copies_back()) copy(device, given_, buffer_.get(), stream);
}

void RunArray::copy(const Device* device, void* to, const void* from, Stream stream) const {
  if (device == nullptr) return host_memory().copy(to, from, bytes_);
  if (kind_ != Location::pageable) return device->enqueue_copy(to, from, bytes_, stream);
  if (is_output_) return device->download(to, from, bytes_, stream);
  device->upload(to, from, bytes_, stream);
}

}  // namespace ladder::library
