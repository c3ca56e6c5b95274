#pragma once

#include <filesystem>

#include "results/results.hpp"

namespace ladder {

/// Throws InputError, naming the file and the place, if it is damaged or of a newer schema.
Results read_results(const std::filesystem::path& file);

/// Replaces `file` whole or not at all.
void write_results(const std::filesystem::path& file, const Results& results);

}  // namespace ladder
