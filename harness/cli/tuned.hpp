#pragma once

#include "cli/selection.hpp"

namespace ladder {

/// Gives each point the knobs that won there in the files of `ladder tune`, or else each variant's
/// best single setting. Throws InputError for a file that tunes only other variants.
void apply_winners(const std::vector<std::string>& files, std::vector<Selection>& selections);

}  // namespace ladder
