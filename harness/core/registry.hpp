// The problems and variants that are linked into this program.
#pragma once

#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "ladder/variant.hpp"

namespace ladder {

/// By name.
const std::vector<Problem>& all_problems();
const Problem& find_problem(const std::string& name);

/// In the order of the ladder.
std::vector<const Variant*> variants_of(const Problem& problem);
const Variant& find_variant(const Problem& problem, const std::string& name);

/// Throws InputError for the first mistake in any declaration.
void validate_registry();

/// "cpu", "gpu", "peer" or "demonstration".
std::string role_of(const VariantInfo& info);
std::string to_string(Clock clock);

}  // namespace ladder
