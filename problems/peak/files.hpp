// The files of `planes` and `peaks`.
#pragma once

#include <filesystem>

#include "ladder/problem.hpp"

namespace peak {

/// A .npy file. Two dimensions mean one plane, and an imaginary part that is only rounding is
/// dropped.
ladder::Array read_planes(const std::filesystem::path& file, ladder::Parameters& found);

void write_csv(const std::filesystem::path& file, const ladder::Array& peaks,
               const ladder::Instance&);

}  // namespace peak
