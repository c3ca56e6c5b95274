// The names of kernels, and the knobs in a KernelSource.
#pragma once

#include <string>
#include <vector>

#include "ladder/variant.hpp"

namespace ladder {

/// A name that is not mangled stays as it is.
std::string demangled(const std::string& name);

/// "b", for the symbol of "void a::b<4>(int)".
std::string short_name(const std::string& mangled);

/// By their names as the demangler spells them.
const std::map<std::string, Type>& cpp_numbers();
std::string cpp_name(Type type);

/// Such as "float const*" and "long", from a Cubin's signature.
std::vector<std::string> parameter_types(const std::string& signature);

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
