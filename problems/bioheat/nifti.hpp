// NIfTI-1 and NIfTI-2 volumes, plain or gzipped. Failures are InputErrors that name the file.
#pragma once

#include <filesystem>
#include <vector>

#include "ladder/array.hpp"
#include "ladder/parameters.hpp"

namespace bioheat {

struct NiftiVolume {
  /// [nz, ny, nx], scaled as the header says.
  ladder::Array values;
  /// In millimetres; 0 if it is in doubt.
  ladder::Reals spacing;
};

bool is_nifti(const std::filesystem::path& file);

enum class Voxels { measurements, labels };

/// Refuses a grid that is not rectangular.
NiftiVolume read_nifti(const std::filesystem::path& file, Voxels voxels = Voxels::measurements);

/// Such as "gives no spacing"; empty if there is no doubt.
std::string doubt_about_spacing(const std::filesystem::path& file);

/// Writes float32 `values` with the geometry of the first file in `like` that states a position,
/// else of the first, or with just `spacing` if there is none.
void write_nifti(const std::filesystem::path& file, const ladder::Array& values,
                 const ladder::Reals& spacing, const std::vector<std::filesystem::path>& like);

/// Throws unless the files agree on the spacing and, where they state one, on the position.
void require_same_geometry(const std::vector<std::filesystem::path>& files);

}  // namespace bioheat
