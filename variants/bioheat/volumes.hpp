// The inputs and the output that have a value for each voxel, in .npy or NIfTI files.
#pragma once

#include <filesystem>
#include <string>

#include "ladder/problem.hpp"

namespace bioheat {

/// A NIfTI header puts `spacing` into `found`.
ladder::Array read_volume(const std::filesystem::path& file, ladder::Parameters& found);

/// As NIfTI, with the geometry of the inputs.
void write_volume(const std::filesystem::path& file, const ladder::Array& volume,
                  const ladder::Instance& instance);

/// Refuses volumes that lie differently in space or are not finite, and fills in missing ones.
void settle_volumes(ladder::Instance& instance);

/// For messages: "x 3, y 0, z 12".
std::string voxel_name(const ladder::Instance& instance, std::int64_t index);
/// For messages: the file that an input came from, or else its name.
std::string origin_of(const ladder::Instance& instance, const std::string& input);

}  // namespace bioheat
