// Reads the inputs from files.
#pragma once

#include <filesystem>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// From .npy, or else from a table with a header.
ladder::Array read_orbit(const std::filesystem::path& file, ladder::Parameters& found);
/// From .npy, or else from the column `name` of a table; a lone column needs no header.
ladder::Array read_axis(const std::filesystem::path& file, const std::string& name);

}  // namespace teukolsky
