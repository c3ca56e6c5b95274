// The knobs in a KernelSource.
#pragma once

#include <string>
#include <vector>

#include "ladder/variant.hpp"

namespace ladder {

/// A knob's value as C++. Text stands as it is, so that it can name a type.
std::string as_code(const Value& value);

/// "tiles<128, 8>" for "tiles<rows, depth>".
std::string name_at(const KernelSource& source, const Parameters& knobs);

/// Those of `knobs` that are its template arguments or macros.
Parameters compiled_knobs(const KernelSource& source, const Parameters& knobs);

/// Throws InputError for a macro that is no knob, or if the kernel that nvcc compiled is plainly
/// not the one at `defaults`.
void validate_kernel(const KernelSource& source, const Parameters& defaults);

}  // namespace ladder
