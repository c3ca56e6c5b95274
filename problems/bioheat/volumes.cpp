#include "problems/bioheat/volumes.hpp"

#include <algorithm>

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
