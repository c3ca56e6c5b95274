#include "problems/bioheat/volumes.hpp"

#include <algorithm>
#include <cstring>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"
#include "ladder/parallel.hpp"
#include "problems/bioheat/domain.hpp"
#include "problems/bioheat/nifti.hpp"

namespace bioheat {
namespace {

using ladder::Array;
using ladder::InputError;
using ladder::Instance;

/// Those of the input files that have a geometry, `labels` first.
std::vector<std::filesystem::path> nifti_files(const Instance& instance) {
  std::vector<std::filesystem::path> files;
  for (const auto& [name, file] : instance.files) {
    if (is_nifti(file)) files.push_back(file);
  }
  return files;
}

Array uniform_volume(const ladder::Shape& shape, float value) {
  constexpr std::int64_t kPiece = 1 << 19;
  Array volume(ladder::type_of<float>, shape);
  ladder::parallel_pieces(volume.size(), kPiece, [&](std::int64_t first, std::int64_t count) {
    std::fill_n(volume.view<float>().data + first, count, value);
  });
  return volume;
}

Array read_voxels(const std::filesystem::path& file, Voxels voxels, ladder::Parameters& found) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  if (!is_nifti(file)) throw InputError(file.string() + ": a volume must be .npy, .nii or .nii.gz");
  const NiftiVolume volume = read_nifti(file, voxels);
  found.set("spacing", volume.spacing);
  return volume.values;
}

bool is_same_transposed(const Array& volume) {
  const std::int64_t side = volume.shape()[0], rows = volume.shape()[1],
                     bytes = volume.type().bytes;
  const auto at = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
    return volume.data() + ((z * rows + y) * side + x) * bytes;
  };
  for (std::int64_t i = 0; i < volume.size(); ++i) {
    const std::int64_t x = i % side, y = i / side % rows, z = i / side / rows;
    if (std::memcmp(at(x, y, z), at(z, y, x), bytes) != 0) return false;
  }
  return true;
}

/// nibabel's arrays are [nx, ny, nz] in Fortran order. Unless nx = nz, the shape gives them away.
void refuse_nibabel_arrays(const Instance& instance) {
  for (const auto& [name, file] : instance.files) {
    const Array& volume = instance.inputs.at(name);
    if (volume.shape().size() != 3 || is_nifti(file) || volume.shape()[0] != volume.shape()[2])
      continue;
    if (!ladder::is_in_fortran_order(file) || is_same_transposed(volume)) continue;
    throw instance.error_in(
        name,
        "it is in Fortran order, as nibabel's [nx, ny, nz] arrays are, but a .npy volume must be "
        "[nz, ny, nx], and here nx = nz. Save it as NIfTI, or as numpy.ascontiguousarray(array.T); "
        "leave out the .T if its axes are z, y, x already");
  }
}

}  // namespace

Array read_volume(const std::filesystem::path& file, ladder::Parameters& found) {
  return read_voxels(file, Voxels::measurements, found);
}

Array read_labels(const std::filesystem::path& file, ladder::Parameters& found) {
  Array labels = read_voxels(file, Voxels::labels, found);
  if (labels.type().kind != 'f') return labels;
  try {
    return labels.converted(ladder::type_of<std::int32_t>);
  } catch (const ladder::OutOfHostMemory&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(
        file.string() + ": " + error.what() +
        ". Labels are whole numbers; if these were resampled, do that by nearest neighbour");
  }
}

void write_volume(const std::filesystem::path& file, const Array& volume,
                  const Instance& instance) {
  write_nifti(file, volume, instance.parameters.reals("spacing"), nifti_files(instance));
}

void settle_volumes(Instance& instance) {
  const std::vector<std::filesystem::path> files = nifti_files(instance);
  require_same_geometry(files);
  const ladder::Reals spacing = instance.parameters.reals("spacing");
  for (const std::filesystem::path& file : files) {
    const std::string doubt = std::ranges::min(spacing) == 0 ? doubt_about_spacing(file) : "";
    if (!doubt.empty())
      throw InputError(file.string() + " " + doubt + ": add --set spacing=X,Y,Z, in mm");
  }
  if (!files.empty()) refuse_nibabel_arrays(instance);
  const ladder::Shape shape = instance.inputs.at("labels").shape();
  // A missing source and a missing sink share their zeros.
  std::map<float, Array> defaults;
  for (const std::string name : {"temperature", "source", "sink"}) {
    if (instance.inputs.contains(name)) {
      require_in_range(instance, name, instance.inputs.at(name).view<const float>());
      continue;
    }
    const auto value =
        static_cast<float>(name == "temperature" ? instance.parameters.real("blood") : 0);
    if (!defaults.contains(value)) defaults[value] = uniform_volume(shape, value);
    instance.inputs[name] = defaults[value];
  }
}

}  // namespace bioheat
