// NIfTI, plain and gzipped, and the writer that copies an input's geometry.
#include "problems/bioheat/nifti.hpp"

#include "fuzz.hpp"

void fuzz::test(std::string_view bytes) {
  // zlib passes other bytes through as they are, so one input serves both names.
  for (const char* extension : {".nii", ".nii.gz"}) {
    const File file(extension, bytes);
    unless_refused([&] {
      const bioheat::NiftiVolume volume = bioheat::read_nifti(file.path());
      require(volume.values.size() > 0, "a volume has voxels");
      bioheat::require_same_geometry({file.path(), file.path()});

      const ladder::Array values = volume.values.converted(ladder::type_of<float>);
      const File written(std::string("-written") + extension, "");
      bioheat::write_nifti(written.path(), values, volume.spacing, {file.path()});
      require(bioheat::read_nifti(written.path()).values.shape() == values.shape(),
              "a volume reads back");
    });
  }
}
