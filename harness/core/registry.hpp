// The problems and variants that are linked into this program.
#pragma once

#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "ladder/variant.hpp"

namespace ladder {

/// The parameter that picks among the declarations of a problem that has several types.
inline const std::string kTypeParameter = "type";

/// By name, and a problem with several types once for each.
const std::vector<Problem>& all_problems();
/// The declaration for `type`, or else the first.
const Problem& find_problem(const std::string& name, const std::string& type = "");
/// The declaration that the variant is for.
const Problem& problem_of(const Variant& variant, const Parameters& parameters);
/// Its name, and then its type as in "/type=float32" if it has several.
std::string typed_name(const Problem& problem);

/// In the order of the ladder.
std::vector<const Variant*> variants_of(const Problem& problem);
const Variant& find_variant(const Problem& problem, const std::string& name);
/// Null if it has none.
const Variant* find_oracle(const Problem& problem);

/// Like add_variant, but it goes last whatever its file's name.
void append_variant(Variant variant);
/// Forgets the other problems, and their variants.
void keep_problems(const std::set<std::string>& names);

/// Throws InputError for the first mistake in any declaration.
void validate_registry();

/// Without its folder.
std::string file_name(const Variant& variant);

/// "cpu", "gpu", "peer" or "demonstration".
std::string role_of(const VariantInfo& info);
std::string to_string(Clock clock);
/// "TF32" and so on; empty for the full precision.
std::string to_string(Precision precision);

}  // namespace ladder
