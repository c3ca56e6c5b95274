// The harness's arrays as Python sees them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "ladder/array.hpp"

namespace ladder::python {

namespace nb = nanobind;

/// `ladder.Array`. The memory is the card's if `on_card`, though it is held as an Array.
struct SharedArray {
  Array array;
  bool on_card = false;
};

/// It does not own its memory.
SharedArray borrowed(Type type, Shape shape, void* data, bool on_card);

/// Throws InputError unless it is the name of a type of number.
Type type_named(const std::string& name);
nb::dlpack::dtype dlpack_type(Type type);

void bind_array(nb::module_& module);

}  // namespace ladder::python
