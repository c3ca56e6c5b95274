// Reads the inputs from files.
#pragma once

#include <filesystem>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// From .npy, or else from a table with a header.
ladder::Array read_orbit(const std::filesystem::path& file, ladder::Parameters& found);
/// From .npy, or else from the column `r` or `th` of a table; a lone column needs no header.
ladder::Array read_radii(const std::filesystem::path& file, ladder::Parameters& found);
/// An angle that rounding has put just past a pole is taken as that pole.
ladder::Array read_angles(const std::filesystem::path& file, ladder::Parameters& found);

}  // namespace teukolsky
