// Reads atoms from the files of atom probes, chemistry programs and spreadsheets.
#pragma once

#include <filesystem>

#include "ladder/array.hpp"
#include "ladder/parameters.hpp"

namespace fourier {

/// [n, 3] from .npy, .pos, .epos, .xyz, or a table with the columns x, y and z.
ladder::Array read_points(const std::filesystem::path& file, ladder::Parameters& found);

/// [n] from .npy, or a table with the column weight.
ladder::Array read_weights(const std::filesystem::path& file, ladder::Parameters& found);

/// The first frame of a plain or extended XYZ file.
ladder::Array read_xyz(const std::filesystem::path& file);

}  // namespace fourier
