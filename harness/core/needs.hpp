// What a variant needs of a shape.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "ladder/variant.hpp"

namespace ladder {

/// Throws InputError unless it names a size of the problem, and some value meets it.
void validate_need(const Problem& problem, const Need& need);

/// The parameters that have to change to meet the needs, each at the nearest value that does.
Parameters changes_to_meet(const std::vector<Need>& needs, const Parameters& parameters);

/// The first need that the parameters do not meet, in words.
std::optional<std::string> unmet(const std::vector<Need>& needs, const Parameters& parameters);

}  // namespace ladder
