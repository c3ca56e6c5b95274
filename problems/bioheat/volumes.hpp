// The inputs and the output that have a value for each voxel, in .npy or NIfTI files.
#pragma once

#include <filesystem>

#include "ladder/problem.hpp"

namespace bioheat {

/// A NIfTI header puts `spacing` into `found`.
ladder::Array read_volume(const std::filesystem::path& file, ladder::Parameters& found);

/// Likewise, and undoes the scaling of labels that were saved as measurements.
ladder::Array read_labels(const std::filesystem::path& file, ladder::Parameters& found);

/// As NIfTI, with the geometry of the inputs.
void write_volume(const std::filesystem::path& file, const ladder::Array& volume,
                  const ladder::Instance& instance);

/// Refuses volumes that lie differently in space or are not finite, and fills in missing ones.
void settle_volumes(ladder::Instance& instance);

}  // namespace bioheat
