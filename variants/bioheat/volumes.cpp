#include "variants/bioheat/volumes.hpp"

#include <algorithm>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"
#include "variants/bioheat/domain.hpp"
#include "variants/bioheat/nifti.hpp"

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

}  // namespace

Array read_volume(const std::filesystem::path& file, ladder::Parameters& found) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  if (!is_nifti(file)) throw InputError(file.string() + ": a volume must be .npy, .nii or .nii.gz");
  const NiftiVolume volume = read_nifti(file);
  found.set("spacing", volume.spacing);
  return volume.values;
}

void write_volume(const std::filesystem::path& file, const Array& volume,
                  const Instance& instance) {
  write_nifti(file, volume, instance.parameters.reals("spacing"), nifti_files(instance));
}

void settle_volumes(Instance& instance) {
  const std::vector<std::filesystem::path> files = nifti_files(instance);
  require_same_geometry(files);
  const ladder::Reals spacing = instance.parameters.reals("spacing");
  if (!files.empty() && std::ranges::min(spacing) == 0) {
    throw InputError(
        files.front().string() +
        " gives no spacing, or one that its sform contradicts: add --set spacing=X,Y,Z");
  }
  for (const std::string name : {"temperature", "source", "sink"}) {
    if (instance.inputs.contains(name)) {
      require_in_range(instance, name, instance.inputs.at(name).view<const float>());
      continue;
    }
    const Array volume(ladder::type_of<float>, instance.inputs.at("labels").shape());
    const double value = name == "temperature" ? instance.parameters.real("blood") : 0;
    std::ranges::fill(volume.view<float>(), static_cast<float>(value));
    instance.inputs[name] = volume;
  }
}

}  // namespace bioheat
