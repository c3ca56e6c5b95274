// The files that whole families of variants run, for VariantInfo::sources.
#pragma once

#include <string>
#include <vector>

namespace bioheat {

/// Adds what every GPU variant runs around its steps.
inline std::vector<std::string> with_device_run(std::vector<std::string> files) {
  files.insert(files.end(),
               {"parts/conversions.cu", "parts/conversions.cuh", "parts/device_base.cu",
                "parts/device_run.cu", "parts/device_run.cuh", "parts/hottest.cuh",
                "parts/layout.hpp", "parts/model.cpp", "parts/model.hpp", "parts/rebasing.hpp",
                "parts/step.cuh", "parts/tiling.cuh"});
  return files;
}

/// Adds that, and the kernel and launcher of temporal blocking.
inline std::vector<std::string> with_fused_passes(std::vector<std::string> files) {
  files.insert(files.end(),
               {"parts/fused/hottest_voxel.cuh", "parts/fused/owned_voxels.cuh",
                "parts/fused/kernel.cuh", "parts/fused/launcher.cuh", "parts/fused/pass.cuh",
                "parts/fused/pieces.cpp", "parts/fused/pieces.hpp", "parts/fused/wavefront.cuh"});
  return with_device_run(files);
}

}  // namespace bioheat
