#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ladder/array.hpp"
#include "ladder/parameters.hpp"
#include "ladder/view.hpp"

namespace ladder {

/// The parameters and arrays of one launch, by name. A problem's argument struct picks its typed
/// views from a Call once, outside the timing.
struct Call {
  struct Slot {
    Type type;
    std::int64_t size = 0;
    void* data = nullptr;
    bool present = true;
  };

  Parameters parameters;
  std::map<std::string, Slot> inputs;
  std::map<std::string, Slot> outputs;

  /// False for an optional input that was left out. Its view is empty.
  bool has(const std::string& name) const { return input_slot(name).present; }

  /// For an input that declares several types.
  template <class T>
  bool holds(const std::string& name) const {
    return input_slot(name).type == type_of<T>;
  }

  template <class T>
  View<const T> input(const std::string& name) const {
    const Slot& slot = input_slot(name, type_of<T>);
    return {static_cast<const T*>(slot.data), slot.size};
  }

  template <class T>
  View<T> output(const std::string& name) const {
    const Slot& slot = output_slot(name, type_of<T>);
    return {static_cast<T*>(slot.data), slot.size};
  }

 private:
  const Slot& input_slot(const std::string& name) const;
  /// These throw InputError for an array of another type.
  const Slot& input_slot(const std::string& name, Type type) const;
  const Slot& output_slot(const std::string& name, Type type) const;
};

}  // namespace ladder
