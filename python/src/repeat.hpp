#pragma once

#include <nanobind/nanobind.h>

namespace ladder::python {

void bind_repeat(nanobind::module_& module);

}  // namespace ladder::python
