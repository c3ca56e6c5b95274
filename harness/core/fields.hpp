// An array of structs as an array for each field. Any other array is its own only field.
#pragma once

#include <vector>

#include "ladder/array.hpp"

namespace ladder {

std::vector<Field> fields_of(Type type);

/// A copy, unless the field is all of the element.
Array column_of(const Array& array, const Field& field);

void set_column(const Array& array, const Field& field, const Array& column);

}  // namespace ladder
