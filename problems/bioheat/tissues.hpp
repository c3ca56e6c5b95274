// The `tissues` input in files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "problems/bioheat/tissue_rows.hpp"

namespace bioheat {

/// From CSV, or from .npy with the same columns.
ladder::Array read_tissues(const std::filesystem::path& file, ladder::Parameters& found);

/// By row, from the file that the tissues came from. Empty if it has no names.
std::vector<std::string> tissue_names(const ladder::Instance& instance);

}  // namespace bioheat
