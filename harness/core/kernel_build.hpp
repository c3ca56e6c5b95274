#pragma once

#include <string>
#include <vector>

namespace ladder {

/// How nvcc compiled this program's kernels: see AddKernelBuild.
struct KernelBuild {
  std::vector<std::string> folders;
  std::vector<std::string> includes;
  std::vector<std::string> definitions;
  std::vector<std::string> options;
};

KernelBuild& kernel_build();

}  // namespace ladder
