// Calls from the harness into Python. All are on the main thread, which keeps the interpreter's
// lock.
#pragma once

#include <nanobind/nanobind.h>

#include "ladder/errors.hpp"
#include "ladder/parameters.hpp"

namespace ladder::python {

namespace nb = nanobind;

/// For an object that the registry holds, which outlives the interpreter.
inline nb::handle kept(const nb::object& object) { return object.inc_ref(); }

/// Throws Ladder's own two exceptions as such, and any other as a VariantError with its traceback.
[[noreturn]] void throw_for_harness(const nb::python_error& error);

template <class... Arguments>
nb::object call(nb::handle function, Arguments&&... arguments) {
  try {
    return function(std::forward<Arguments>(arguments)...);
  } catch (const nb::python_error& error) {
    throw_for_harness(error);
  }
}

nb::dict to_python(const Parameters& parameters);
Value value_of(nb::handle value);
Parameters parameters_of(nb::handle dictionary);
/// From `ladder.Parameter`s by name.
std::vector<Parameter> declared_parameters(nb::handle dictionary);

template <class T>
T attribute(nb::handle object, const char* name) {
  return nb::cast<T>(object.attr(name));
}

}  // namespace ladder::python
