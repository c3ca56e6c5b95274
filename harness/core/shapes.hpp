// Between the extents that a problem declares and the shapes of arrays.
#pragma once

#include <string>
#include <vector>

#include "ladder/problem.hpp"

namespace ladder {

Shape resolve(const std::vector<Extent>& extents, const Parameters& parameters);

/// "[n, h, w]".
std::string to_string(const std::vector<Extent>& extents);

/// Sets the parameters that `input`'s extents name from `shape`, and adds them to
/// `instance.given`. Throws InputError if the shape contradicts one that is given already.
void adopt_shape(const Problem& problem, const Input& input, const Shape& shape,
                 Instance& instance);

/// The parameters that the extents of the inputs and outputs name.
std::vector<const Parameter*> size_parameters(const Problem& problem);

}  // namespace ladder
