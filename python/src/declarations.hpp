// From the declarations of ladder/_problem.py and ladder/_variant.py to the harness's own.
#pragma once

#include <nanobind/nanobind.h>

#include "module/module.hpp"

namespace ladder::python {

/// `type` is empty unless the problem has several.
Problem problem_from(const nanobind::object& declared, const std::string& type);
Variant variant_from(const Module& module, const Problem& problem,
                     const nanobind::object& declared);

}  // namespace ladder::python
