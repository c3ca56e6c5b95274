// One array of a run, on its way from the caller to the launcher or back.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "device.hpp"

namespace ladder::library {

/// What a plan knows of an array that each run brings.
struct ArraySpec {
  /// In the problem's declaration, and in the C function.
  const char* declared_name;
  const char* name;
  Type type;
  Shape shape;
  std::size_t alignment;
  /// False for an optional input that the plan was made without.
  bool planned = true;
  /// If set, it may be NULL. An input then holds this everywhere, and an output is dropped.
  std::optional<float> if_null = {};
};

/// A launcher uses the caller's array in place if it can. Otherwise the array goes through a
/// buffer, which is allocated when first needed and then kept. `device` is null for a plan on the
/// CPU.
class RunArray {
 public:
  /// `field` is the address of the pointer to this array in the launcher's arguments.
  RunArray(ArraySpec spec, bool is_output, void* field);

  const ArraySpec& spec() const { return spec_; }
  bool is_output() const { return is_output_; }
  std::int64_t size() const { return static_cast<std::int64_t>(bytes_ / spec_.type.bytes); }

  /// Starts a run. Throws InputError for a pointer that the plan cannot take.
  void accept(const void* given, const Locator& locate, const Device* device, bool takes_device);
  /// An output that overlaps another array is written to the buffer first.
  void avoid_overlap(const RunArray& other);

  /// The caller's array exists and the CPU can read it.
  bool on_host() const { return on_host_; }
  /// A copy to the caller's array follows the launch.
  bool copies_back() const { return is_output_ && buffered_ && given_ != nullptr; }
  /// Nothing has to be allocated or filled for this run.
  bool ready() const { return !buffered_ || (buffer_ && !needs_filling()); }

  void allocate(const Device* device);
  /// Fills the buffer if this run needs it, and points the launcher's arguments to the array.
  void before_launch(const Device* device, Stream stream);
  void after_launch(const Device* device, Stream stream) const;

 private:
  void copy(const Device* device, void* to, const void* from, Stream stream) const;
  bool needs_filling() const { return !is_output_ && given_ == nullptr && !filled_; }

  ArraySpec spec_;
  bool is_output_;
  void* field_;
  std::size_t bytes_;
  std::shared_ptr<std::byte> buffer_;
  /// The buffer holds `if_null`.
  bool filled_ = false;

  // Of the current run.
  std::byte* given_ = nullptr;
  Location::Kind kind_ = Location::pageable;
  bool on_host_ = false;
  bool buffered_ = false;
};

/// Sets a pointer of any type, given its address.
void set_pointer(void* field, const void* to);

}  // namespace ladder::library
