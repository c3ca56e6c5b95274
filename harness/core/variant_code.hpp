// The source text that this program was built from, and the part of it that is each variant's.
#pragma once

#include <string>
#include <vector>

#include "ladder/build_info.hpp"
#include "ladder/variant.hpp"

namespace ladder {

struct VariantCode {
  /// The file that registers it, its declared sources, and the headers that they include. Empty if
  /// the program has no text of it.
  std::vector<const SourceText*> files;
  /// Covers those, the compiler and its flags, and any file beside them that has no variant.
  std::uint64_t digest = 0;
};

const VariantCode& code_of(const Variant& variant);

/// Of a file that registers several variants, the text from the end of the registration before
/// `name`'s to the end of its own. All of it if that cannot be told.
std::string_view own_part(std::string_view text, const std::string& name,
                          const std::vector<std::string>& names_in_file);

}  // namespace ladder
